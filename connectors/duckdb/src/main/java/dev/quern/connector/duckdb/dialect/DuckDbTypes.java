package dev.quern.connector.duckdb.dialect;

import dev.quern.model.table.DataType;
import dev.quern.model.table.NestedType;

/** Translates between DuckDB's types and the portable ones. */
public final class DuckDbTypes {

  private DuckDbTypes() {}

  public static DataType portable(String engineType) {
    return NestedType.parse(engineType, DuckDbTypes::unnested);
  }

  private static DataType unnested(String engineType) {

    return switch (engineType) {
      case "BOOLEAN" -> DataType.BOOLEAN;
      case "TINYINT", "SMALLINT", "INTEGER", "UTINYINT", "USMALLINT" -> DataType.INTEGER;
      case "BIGINT", "UINTEGER" -> DataType.BIGINT;
      case "UBIGINT" -> DataType.decimal(20, 0);
      case "HUGEINT", "UHUGEINT" -> DataType.decimal(DataType.MAX_PRECISION, 0);
      case "FLOAT", "DOUBLE" -> DataType.DOUBLE;
      case "VARCHAR", "UUID", "JSON" -> DataType.TEXT;
      case "DATE" -> DataType.DATE;
      case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" -> DataType.TIMESTAMP;
      case "TIMESTAMP WITH TIME ZONE" -> DataType.TIMESTAMPTZ;
      case "\"NULL\"" -> DataType.UNKNOWN;
      default ->
          engineType.matches("(?s)ENUM\\(.*\\)")
              ? DataType.TEXT
              : DataType.parseDecimal(engineType).orElse(DataType.OTHER);
    };
  }

  public static String sql(DataType type) {
    NestedType nesting = type.nesting();
    if (nesting != null) {
      String members = nesting.list(DuckDbTypes::sql);
      return nesting.form() == NestedType.Form.ARRAY
          ? members + "[]"
          : nesting.form() + "(" + members + ")";
    }
    return switch (type.kind()) {
      case BOOLEAN, INTEGER, BIGINT, DOUBLE, DATE, TIMESTAMP, INTERVAL -> type.kind().name();
      case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
      case TIMESTAMPTZ -> "TIMESTAMP WITH TIME ZONE";
      case TEXT, UNKNOWN, OTHER -> "VARCHAR";
      case TEXT_ARRAY -> "VARCHAR[]";
    };
  }
}
