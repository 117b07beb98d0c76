package dev.quern.connector.duckdb.folder;

import dev.quern.model.error.QuernException;
import dev.quern.warehouse.format.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A folder as it was when listed.
 *
 * @param name the path from the project folder, as messages show it
 * @param entries the paths in it by name
 */
public record Folder(Path path, String name, Map<String, Path> entries) {
  /** Lists a folder. A path that is missing or is not a folder has no entries. */
  public static Folder read(Path path, String name) {
    Map<String, Path> entries = new HashMap<>();
    try (Stream<Path> listed = Files.list(path)) {
      listed.forEach(entry -> entries.put(PathText.fileName(entry), entry));
    } catch (NoSuchFileException | NotDirectoryException e) {
      return new Folder(path, name, Map.of());
    } catch (IOException e) {
      throw DataFile.unreadable(name, e);
    }
    return new Folder(path, name, entries);
  }

  /** Returns the entries that may be data. */
  public List<Path> visible() {
    return entries.entrySet().stream()
        .filter(entry -> !isHidden(entry.getKey(), entry.getValue()))
        .map(Map.Entry::getValue)
        .toList();
  }

  public Optional<Folder> child(String child) {
    return Optional.ofNullable(entries.get(child))
        .filter(Files::isDirectory)
        .map(folder -> read(folder, nameOf(child)));
  }

  public String nameOf(String entry) {
    return name + "/" + entry;
  }

  public boolean has(Predicate<String> entry) {
    return entries.keySet().stream().anyMatch(entry);
  }

  public QuernException unreadable(String cause) {
    return DataFile.unreadable(name, cause);
  }

  /** A leading underscore does not hide a partition folder, since a column may be named so. */
  private static boolean isHidden(String name, Path entry) {
    return name.startsWith(".")
        || (name.startsWith("_") && !(name.contains("=") && Files.isDirectory(entry)));
  }
}
