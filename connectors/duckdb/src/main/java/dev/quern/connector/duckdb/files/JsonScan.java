package dev.quern.connector.duckdb.files;

import dev.quern.connector.duckdb.json.JsonShape;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.config.FileOptions;
import dev.quern.warehouse.format.DataFile;
import dev.quern.warehouse.jdbc.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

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
    String fault = key.fault(stated != null).orElse(null);
    if (fault == null) {
      return field;
    }
    DataType shown = field.isOpaque() ? DataType.TEXT : field.type();
    return FileColumn.of(key.name(), shown, field.origin()).failing(DataFile.UNREADABLE + fault);
  }

  @Override
  public String from(String paths, List<FileColumn> table) {
    var columns = new StringJoiner(", ", "{", "}");
    for (FileColumn field : fields) {
      String type = stated.contains(field.key()) ? "VARCHAR" : field.engineType();
      columns.add(Sql.text(field.name()) + ": " + Sql.text(type));
    }
    return "read_json(%s, columns = %s, format = 'newline_delimited', records = true, hive_partitioning = false)"
        .formatted(paths, columns);
  }

  @Override
  public Optional<String> select(FileColumn column) {
    return column
        .findIn(fields)
        .map(field -> StoredValue.plain(field.type()).as(read(field), column));
  }

  private String read(FileColumn field) {
    return stated.contains(field.key())
        ? field.cast(Sql.name(field.name()))
        : Sql.name(field.name());
  }
}
