package dev.quern.connector.duckdb.files;

import static java.util.Objects.requireNonNull;

import dev.quern.model.table.DataType;
import dev.quern.model.table.DataType.Kind;
import dev.quern.model.table.NestedType;
import dev.quern.warehouse.config.FileOptions;
import dev.quern.warehouse.format.DataFile;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Matches the columns of a table's files by name. */
final class SchemaMerger {
  private final Map<String, FileColumn> columns = new LinkedHashMap<>();
  private final Map<String, String> typedBy = new HashMap<>();
  private final Map<String, String> faults = new HashMap<>();

  private SchemaMerger() {}

  /**
   * Returns the table's columns in order of first appearance.
   *
   * @param lastKnown stands in for the types, or all the columns, that the files no longer show
   */
  static List<FileColumn> of(
      List<FileContents> files, List<FileColumn> lastKnown, FileOptions options) {
    SchemaMerger merged = new SchemaMerger();
    for (FileContents file : files) {
      merged.checkRelated(file);
      file.fields().forEach(field -> merged.add(field, file.file()));
    }
    for (FileContents file : files) {
      file.folders().values().forEach(value -> merged.add(value.field(), file.file()));
    }
    RenameDetector.faults(files, options).forEach(merged.faults::putIfAbsent);
    return files.stream().allMatch(file -> file.fields().isEmpty())
        ? lastKnown
        : merged.columns.values().stream()
            .map(column -> settle(column, lastKnown).failing(merged.faults.get(column.key())))
            .toList();
  }

  private void checkRelated(FileContents file) {
    if (!columns.isEmpty()
        && !file.fields().isEmpty()
        && file.fields().stream().noneMatch(field -> columns.containsKey(field.key()))) {
      throw file.file()
          .unreadable(
              "it has no column in common with " + typedBy.get(columns.keySet().iterator().next()));
    }
  }

  private void add(FileColumn field, DataFile file) {
    FileColumn known = columns.get(field.key());
    if (field.fault() != null) {
      faults.putIfAbsent(field.key(), field.fault());
    }
    FileColumn merged = known == null ? field : TypeWidening.merge(known, field).orElse(null);
    if (merged == null) {
      faults.putIfAbsent(field.key(), conflict(requireNonNull(known), field, file));
      return;
    }
    if (known == null || known.isAllNull() || !known.type().equals(merged.type())) {
      typedBy.put(field.key(), file.name());
    }
    columns.put(field.key(), merged);
  }

  private String conflict(FileColumn known, FileColumn field, DataFile file) {
    return FileErrors.columnFault(
        file,
        "column '%s' is %s here but %s in %s, and no type holds both exactly"
            .formatted(field.name(), field.typeName(), known.typeName(), typedBy.get(field.key())));
  }

  private static FileColumn settle(FileColumn column, List<FileColumn> lastKnown) {
    if (column.type().is(Kind.UNKNOWN)) {
      FileColumn known =
          column
              .findIn(lastKnown)
              .orElse(FileColumn.of(column.name(), DataType.TEXT, column.origin()));
      return new FileColumn(known.name(), known.type(), known.engineType(), known.origin(), null);
    }
    if (column.isOpaque()) {
      return column;
    }
    DataType type =
        column.origin() == FileColumn.Origin.INFERRED
            ? TypeWidening.withHeadroom(column.type())
            : known(column.type());
    return FileColumn.of(column.name(), type, column.origin());
  }

  /** Replaces unknown types with text, in nested values as in columns. */
  private static DataType known(DataType type) {
    NestedType nesting = type.nesting();
    if (nesting != null) {
      return nesting.mapTypes(SchemaMerger::known);
    }
    return type.is(Kind.UNKNOWN) ? DataType.TEXT : type;
  }
}
