package dev.quern.connector.duckdb.files;

import static java.util.stream.Collectors.joining;

import dev.quern.model.table.Column;
import dev.quern.warehouse.config.FileOptions;
import dev.quern.warehouse.format.DataFile;
import dev.quern.warehouse.format.FileInspector;
import dev.quern.warehouse.format.FileInspector.InspectedFile;
import dev.quern.warehouse.jdbc.Sql;
import java.util.List;
import java.util.Map;

/** The files of one version of a table, with the columns that DuckDB reads them as. */
record InspectedFiles(List<FileColumn> schema, List<FileContents> contents, FileOptions options)
    implements FileInspector.Inspection {

  /** Returns the comment by which a failed statement is traced to the version that it read. */
  static String tag(String version) {
    return "/* version " + version + " */";
  }

  @Override
  public List<Column> columns() {
    return schema.stream().map(FileColumn::column).toList();
  }

  @Override
  public List<InspectedFile> files() {
    return contents.stream()
        .map(file -> new InspectedFile(file.file(), file.rows(), file.interpretation()))
        .toList();
  }

  @Override
  public String columnsSignature() {
    return schema.stream()
        .map(column -> Sql.name(column.key()) + column.engineType())
        .sorted()
        .collect(joining(","));
  }

  @Override
  public String optionsSignature() {
    return options.signature();
  }

  @Override
  public String relation(String version) {
    return "(" + tag(version) + " " + new ScanSql(schema).select(contents) + ")";
  }

  @Override
  public String relationByPart(String version, Map<DataFile, Long> parts) {
    List<FileContents> some =
        contents.stream().filter(file -> parts.containsKey(file.file())).toList();
    return "(" + tag(version) + " " + new ScanSql(schema).selectByPart(some, parts) + ")";
  }
}
