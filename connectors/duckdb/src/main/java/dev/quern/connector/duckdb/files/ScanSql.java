package dev.quern.connector.duckdb.files;

import static java.util.stream.Collectors.joining;

import dev.quern.connector.duckdb.folder.PathText;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.format.DataFile;
import dev.quern.warehouse.jdbc.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Writes the SQL that reads a list of files as a table. It has only projections and UNION ALL,
 * through which DuckDB pushes columns and filters down to the files.
 */
record ScanSql(List<FileColumn> columns) {
  /** This hidden column of DuckDB's gives a file's index in the list that its reader was given. */
  private static final String FILE_INDEX = "file_index";

  /** Returns a path as SQL. DuckDB takes every path for a pattern, so wildcards go in brackets. */
  static String literal(Path path) {
    return Sql.text(PathText.of(path).replaceAll("[\\[*?]", "[$0]"));
  }

  String select(List<FileContents> files) {
    return select(files, this::groupOf, alike -> "");
  }

  /** Returns a query like {@link #select}, with a last column that numbers each row's file. */
  String selectByPart(List<FileContents> files, Map<DataFile, Long> parts) {
    return select(
        files,
        file -> shadowsIndex(file) ? List.of(file.file()) : List.of(file.scan()),
        alike -> {
          List<String> numbers =
              alike.stream().map(file -> "'" + parts.get(file.file()) + "'").toList();
          String part = byFile(numbers.isEmpty() ? List.of("NULL") : numbers, "BIGINT");
          return ", " + part + " AS " + Sql.name(Snapshot.PART.name());
        });
  }

  private String select(
      List<FileContents> files,
      Function<FileContents, List<Object>> groupOf,
      Function<List<FileContents>, String> further) {
    Map<List<Object>, List<FileContents>> groups = new LinkedHashMap<>();
    for (FileContents file : files) {
      if (file.rows() > 0) {
        groups.computeIfAbsent(groupOf.apply(file), unused -> new ArrayList<>()).add(file);
      }
    }
    if (groups.isEmpty()) {
      return projection(column -> column.cast("NULL")) + further.apply(List.of()) + " WHERE false";
    }
    return withFaults(
        groups.values().stream()
            .map(alike -> selectAlike(alike, further.apply(alike)))
            .collect(joining(" UNION ALL ")));
  }

  /** Wraps the union, which computes its first column even if rows are only counted. */
  private String withFaults(String query) {
    List<String> failing = new ArrayList<>();
    for (FileColumn column : columns) {
      if (column.fault() != null) {
        String error = column.cast("error(" + Sql.text(column.fault()) + ")");
        failing.add(error + " AS " + Sql.name(column.name()));
      }
    }
    return failing.isEmpty()
        ? query
        : "SELECT * REPLACE (" + String.join(", ", failing) + ") FROM (" + query + ")";
  }

  /** If a real column shadows the hidden one, only files of one partition are read together. */
  private List<Object> groupOf(FileContents file) {
    return shadowsIndex(file) ? List.of(file.scan(), file.folders()) : List.of(file.scan());
  }

  private static boolean shadowsIndex(FileContents file) {
    return file.fields().stream().anyMatch(field -> field.key().equals(FILE_INDEX));
  }

  private String selectAlike(List<FileContents> files, String further) {
    FileScan scan = files.get(0).scan();
    String paths = files.stream().map(FileContents::literal).collect(joining(", ", "[", "]"));
    return projection(column -> value(column, files))
        + further
        + " FROM "
        + scan.from(paths, columns);
  }

  private static String value(FileColumn column, List<FileContents> files) {
    return column.fault() != null
        ? column.cast("NULL")
        : files.get(0).scan().select(column).orElseGet(() -> fromFolders(column, files));
  }

  private static String fromFolders(FileColumn column, List<FileContents> files) {
    List<String> values =
        files.stream()
            .map(file -> file.folders().get(column.key()))
            .map(value -> value == null ? "NULL" : value.sql(column))
            .toList();
    return byFile(values, column.engineType());
  }

  private static String byFile(List<String> values, String type) {
    return Set.copyOf(values).size() == 1
        ? "CAST(" + values.get(0) + " AS " + type + ")"
        : "CAST([%s] AS %s[])[CAST(%s AS BIGINT) + 1]"
            .formatted(String.join(", ", values), type, FILE_INDEX);
  }

  private String projection(Function<FileColumn, String> expression) {
    return columns.stream()
        .map(column -> expression.apply(column) + " AS " + Sql.name(column.name()))
        .collect(joining(", ", "SELECT ", ""));
  }
}
