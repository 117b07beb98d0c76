package dev.quern.server.draft;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.quern.migration.conversion.Conversion;
import dev.quern.migration.conversion.DraftedView;
import dev.quern.model.error.Fault;
import dev.quern.model.table.TableName;
import dev.quern.model.yaml.TextFile;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.server.config.ProjectFiles;
import dev.quern.server.project.CachingCatalog;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds to a project the views and queries that replace aggregate tables. It never replaces a file.
 */
public final class SqlDrafts {
  private static final String SQL = ".sql";

  private final Path dir;

  /** What was written, and what was not converted. */
  public record Result(List<DraftedView> views, List<Fault> refused) {}

  public SqlDrafts(Path dir) {
    this.dir = dir;
  }

  public Path fileOf(DraftedView view) {
    return dir.resolve("views").resolve(view.name() + ".yaml").normalize();
  }

  public Path fileOf(DraftedView.Replacement replacement) {
    return replacements().resolve(replacement.rollup() + SQL).normalize();
  }

  /** Reads files, and the {@code .sql} files in folders at any depth. */
  public Result convert(List<Path> inputs) throws IOException {
    Drafts drafts = new Drafts(dir);
    ProjectFiles project = drafts.project();
    List<Path> scripts = scripts(inputs);
    Set<String> taken = new HashSet<>(project.brokenViews());
    project.views().forEach(view -> taken.add(view.name()));
    List<Fault> refused = new ArrayList<>();
    List<DraftedView> views;
    try (Warehouse warehouse = drafts.warehouse(project)) {
      Set<String> done =
          sqlFiles(replacements()).stream()
              .map(file -> title(file).toLowerCase(Locale.ROOT))
              .collect(toSet());
      Conversion conversion =
          new Conversion(
              new CachingCatalog(warehouse),
              warehouse.connector().nativeSql(),
              project.config().views(),
              probe -> firstRow(warehouse, probe),
              done);
      for (Path script : scripts) {
        TextFile.read(script, refused::add)
            .ifPresent(text -> conversion.add(script.toString(), title(script), text));
      }
      views = conversion.finish(taken);
      refused.addAll(conversion.refused());
    }
    for (DraftedView view : views) {
      for (DraftedView.Replacement replacement : view.replacements()) {
        create(fileOf(replacement), replacement.sql() + "\n");
      }
      create(fileOf(view), view.yaml());
    }
    return new Result(views, refused);
  }

  private Path replacements() {
    return dir.resolve("replacements");
  }

  private List<Path> scripts(List<Path> inputs) throws IOException {
    Set<Path> scripts = new LinkedHashSet<>();
    Path own = replacements().toAbsolutePath().normalize();
    for (Path input : inputs) {
      List<Path> found = Files.isDirectory(input) ? sqlFiles(input) : List.of(input);
      if (!Files.exists(input) || found.isEmpty()) {
        throw Drafts.refusal(input + (found.isEmpty() ? " holds no .sql file" : " does not exist"));
      }
      found.stream()
          .map(Path::normalize)
          .filter(file -> !file.toAbsolutePath().normalize().startsWith(own))
          .forEach(scripts::add);
    }
    return List.copyOf(scripts);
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

  private static String title(Path file) {
    return file.getFileName().toString().replaceFirst("\\.[^.]*$", "");
  }

  private static List<@Nullable Object> firstRow(Warehouse warehouse, Relation probe) {
    try (Session session = warehouse.open(Work.background(Work.Purpose.AUDIT, ""))) {
      Map<TableName, Snapshot> tables = new HashMap<>();
      String sql =
          new SqlWriter(warehouse.connector().dialect())
              .write(
                  probe,
                  table -> tables.computeIfAbsent(table, session::glance).relation(),
                  Instant.now())
              .text();
      try (Rows rows = session.query(sql, probe.types())) {
        var row = rows.next();
        return row == null ? List.of() : Arrays.asList(row);
      }
    }
  }

  private static void create(Path file, String text) throws IOException {
    Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
    Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
  }
}
