package dev.quern.connector.trino.catalog;

import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.NestedType;
import dev.quern.model.table.TextOrigin;
import dev.quern.warehouse.jdbc.Sql;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;
import java.util.regex.Pattern;

/** A column with the type that Trino gives it. */
public record TrinoColumn(String name, String engineType) {
  private static final Pattern NEEDS_NO_CAST =
      Pattern.compile("boolean|\\w*int|integer|double|date|timestamp\\(6\\)|(?:decimal|varchar).*");
  private static final Pattern FINER_THAN_MICROS = Pattern.compile("timestamp\\((?:[7-9]|1\\d)\\)");

  public static List<TrinoColumn> of(TrinoTableName table, JdbcRunner statements) {
    return statements.lookUp("DESCRIBE " + table.sql()).stream()
        .map(row -> new TrinoColumn(row.text(0), row.text(1)))
        .toList();
  }

  public Column column() {
    return new Column(name, portable());
  }

  /** Returns the column in exactly its portable type. Needless casts would hinder pushdown. */
  public String cast() {
    String column = Sql.name(name);
    return switch (portable().kind()) {
      case INTEGER -> cast(column, "integer");
      // The direct cast would turn 0.1 into 0.10000000149, and one to text keeps seven digits.
      case DOUBLE ->
          engineType.equals("real")
              ? "CAST(nullif(format('%s', " + column + "), 'null') AS double)"
              : column;
      // The padding of char is not part of its value.
      case TEXT ->
          engineType.startsWith("char")
              ? "rtrim(" + cast(column, "varchar") + ", ' ')"
              : cast(column, "varchar");
      case TEXT_ARRAY -> cast(column, "array(varchar)");
      case TIMESTAMP -> cast(toMicros(column), "timestamp(6)");
      case TIMESTAMPTZ ->
          cast(toMicros("at_timezone(" + column + ", 'UTC')"), "timestamp(6) with time zone");
      default -> column;
    };
  }

  /** Returns a text that changes whenever the same stored value may be read differently. */
  public String reading() {
    return engineType.equals("real") ? "real, shortest" : engineType;
  }

  private DataType portable() {
    DataType nested = NestedType.parse(engineType, TrinoColumn::member);
    return NestedType.of(nested).isPresent() ? nested : unnested(engineType);
  }

  /** Members are read without a cast, so those that would need one are opaque. */
  private static DataType member(String engineType) {
    return NEEDS_NO_CAST.matcher(engineType).matches() ? unnested(engineType) : DataType.OTHER;
  }

  private static DataType unnested(String engineType) {

    return switch (engineType.replaceAll("\\(\\d+\\)", "")) {
      case "boolean" -> DataType.BOOLEAN;
      case "tinyint", "smallint", "integer" -> DataType.INTEGER;
      case "bigint" -> DataType.BIGINT;
      case "real", "double" -> DataType.DOUBLE;
      case "varchar" -> DataType.VARCHAR;
      case "char" -> DataType.TEXT.from(TextOrigin.ofChar(engineType));
      case "uuid" -> DataType.TEXT.from(TextOrigin.UUID);
      case "ipaddress" -> DataType.TEXT;
      case "date" -> DataType.DATE;
      case "timestamp" -> DataType.TIMESTAMP;
      case "timestamp with time zone" -> DataType.TIMESTAMPTZ;
      default -> DataType.parseDecimal(engineType).orElse(DataType.OTHER);
    };
  }

  private String cast(String value, String type) {
    return engineType.equals(type) ? value : "CAST(" + value + " AS " + type + ")";
  }

  /** Truncates, since a cast would round, and move the last instant of a day into the next. */
  private String toMicros(String time) {
    return FINER_THAN_MICROS.matcher(engineType).lookingAt()
        ? "regexp_replace(CAST(" + time + " AS varchar), '(\\.\\d{6})\\d+', '$1')"
        : time;
  }
}
