package dev.quern.migration.conversion;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the scripts to convert, and writes drafts to a project's folder. It never replaces a file.
 */
public record DraftFiles(Path dir) {
  public Path fileOf(DraftedView view) {
    return dir.resolve("views").resolve(view.name() + ".yaml").normalize();
  }

  public Path fileOf(DraftedView.Replacement replacement) {
    return replacements().resolve(replacement.rollup() + ".sql").normalize();
  }

  /** Returns the names of the replacement queries that the project has, in lower case. */
  public Set<String> replacementNames() throws IOException {
    return sqlFiles(replacements()).stream()
        .map(file -> title(file).toLowerCase(Locale.ROOT))
        .collect(toSet());
  }

  /** Writes a view and its replacement queries, and returns the view's file. */
  public Path write(DraftedView view) throws IOException {
    for (DraftedView.Replacement replacement : view.replacements()) {
      create(fileOf(replacement), replacement.sql() + "\n");
    }
    create(fileOf(view), view.yaml());
    return fileOf(view);
  }

  /**
   * Returns the given files, and the {@code .sql} files at any depth in the given folders. The
   * project's own replacement queries are left out.
   */
  public List<Path> scripts(List<Path> inputs) throws IOException {
    Set<Path> scripts = new LinkedHashSet<>();
    Path own = replacements().toAbsolutePath().normalize();
    for (Path input : inputs) {
      List<Path> found = Files.isDirectory(input) ? sqlFiles(input) : List.of(input);
      if (!Files.exists(input) || found.isEmpty()) {
        throw new QuernException(
            ErrorCode.INVALID_REQUEST,
            input + (found.isEmpty() ? " holds no .sql file" : " does not exist"));
      }
      found.stream()
          .map(Path::normalize)
          .filter(file -> !file.toAbsolutePath().normalize().startsWith(own))
          .forEach(scripts::add);
    }
    return List.copyOf(scripts);
  }

  private Path replacements() {
    return dir.resolve("replacements");
  }

  private static List<Path> sqlFiles(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(Files::isRegularFile)
          .filter(file -> file.getFileName().toString().matches("(?is)[^.].*\\.sql"))
          .sorted()
          .toList();
    }
  }

  static String title(Path file) {
    return file.getFileName().toString().replaceFirst("\\.[^.]*$", "");
  }

  private static void create(Path file, String text) throws IOException {
    Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
    Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
  }
}
