package dev.quern.connector.duckdb.folder;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.quern.model.table.TableName;
import dev.quern.warehouse.format.DataFile;
import dev.quern.warehouse.format.TableLocation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The {@code data} folder of a project. A table's name is matched against listings and never
 * becomes a path, so it cannot lead anywhere else.
 */
public final class DataFolder {
  private static final int SUGGESTION_DEPTH = 3;

  private final Path root;

  public DataFolder(Path project) {
    this.root = project.resolve("data");
  }

  /** Lists the tables as deep as {@code catalog.schema.table}, or as the given name. */
  public List<TableName> tablesNear(TableName table) {
    List<TableName> tables = new ArrayList<>();
    addTables(root, List.of(), Math.max(SUGGESTION_DEPTH, table.parts().size()), tables);
    return tables.stream().distinct().sorted(Comparator.comparing(TableName::toString)).toList();
  }

  private void addTables(Path folder, List<String> prefix, int depth, List<TableName> tables) {
    if (depth == 0 || !Files.isReadable(folder)) {
      return;
    }
    for (Path entry : entries(folder)) {
      String name = PathText.fileName(entry);
      Optional<String> stem = FileType.stem(name);
      if (stem.isPresent()) {
        tables.add(new TableName(append(prefix, stem.get())));
      } else if (!name.contains("=") && Files.isDirectory(entry)) {
        tables.add(new TableName(append(prefix, name)));
        addTables(entry, append(prefix, name), depth - 1, tables);
      }
    }
  }

  /** Returns the folder or the file of a table, or empty if there is neither. */
  public Optional<TableLocation> locate(TableName table) {
    List<String> parts = table.parts();
    List<Path> places = parts.isEmpty() ? List.of() : List.of(root);
    for (int i = 0; i < parts.size(); i++) {
      String part = parts.get(i);
      List<String> names =
          i < parts.size() - 1
              ? List.of(part)
              : Stream.concat(Stream.of(""), FileType.endings()).map(part::concat).toList();
      places =
          places.stream()
              .flatMap(folder -> entries(folder).stream())
              .filter(entry -> names.contains(lowerName(entry)))
              .filter(entry -> !lowerName(entry).equals(part) || Files.isDirectory(entry))
              .toList();
    }
    if (places.size() > 1) {
      String choices = places.stream().map(this::nameOf).sorted().collect(joining(" or "));
      throw DataFile.unreadable("table " + table, "it could be " + choices + "; keep one");
    }

    return places.stream().findFirst().map(path -> new TableLocation(table, path, nameOf(path)));
  }

  private List<Path> entries(Path folder) {
    return Folder.read(folder, nameOf(folder)).visible();
  }

  private String nameOf(Path path) {
    return path.equals(root)
        ? "data"
        : nameOf(requireNonNull(path.getParent())) + "/" + PathText.fileName(path);
  }

  private static List<String> append(List<String> parts, String last) {
    return Stream.concat(parts.stream(), Stream.of(last)).toList();
  }

  private static String lowerName(Path path) {
    return PathText.fileName(path).toLowerCase(Locale.ROOT);
  }
}
