package dev.quern.connector.duckdb.files;

import static java.util.stream.Collectors.joining;

import dev.quern.connector.duckdb.json.JsonShape;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.config.FileOptions;
import dev.quern.warehouse.format.DataFile;
import dev.quern.warehouse.jdbc.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Reads all the JSON files of a table. A key that an object lacks is NULL, so each file has all the
 * columns. DuckDB is told their types and guesses nothing.
 *
 * @param stated the keys of the columns that are parsed as text and then given their stated type
 */
record JsonScan(List<FileColumn> fields, Set<String> stated) implements FileScan {
  static JsonScan of(List<JsonShape> files, FileOptions options) {
    JsonShape rows = JsonShape.union(files);
    if (rows.hasTooManyKeys()) {
      throw DataFile.unreadable(
          "the JSON files of a table",
          "they have more than " + JsonShape.MAX_KEYS + " different keys");
    }
    return new JsonScan(
        rows.fields().stream().map(key -> field(key, options)).toList(),
        options.columns().keySet());
  }

  private static FileColumn field(JsonShape key, FileOptions options) {
    DataType stated = options.columns().get(key.name().toLowerCase(Locale.ROOT));
    FileColumn field =
        FileColumn.of(key.name(), stated == null ? key.type() : stated, FileColumn.Origin.DECLARED);
    return key.fault(stated != null)
        .map(
            fault ->
                FileColumn.of(
                        key.name(), field.isOpaque() ? DataType.TEXT : field.type(), field.origin())
                    .failing(DataFile.UNREADABLE + fault.message()))
        .orElse(field);
  }

  @Override
  public String from(String paths, List<FileColumn> table) {
    String columns =
        fields.stream()
            .map(
                field ->
                    Sql.text(field.name())
                        + ": "
                        + Sql.text(stated.contains(field.key()) ? "VARCHAR" : field.engineType()))
            .collect(joining(", ", "{", "}"));
    return "read_json(%s, columns = %s, format = 'newline_delimited', records = true, hive_partitioning = false)"
        .formatted(paths, columns);
  }

  @Override
  public Optional<String> select(FileColumn column) {
    return fields.stream()
        .filter(field -> field.key().equals(column.key()))
        .findFirst()
        .map(
            field -> {
              String sql = Sql.name(field.name());
              return StoredValue.plain(field.type())
                  .as(stated.contains(field.key()) ? field.cast(sql) : sql, column);
            });
  }
}
