package dev.quern.connector.pgcatalog.translate;

import dev.quern.bi.catalog.tables.PgQuoting;
import dev.quern.bi.catalog.tables.SystemTable;
import dev.quern.bi.catalog.tables.SystemType;
import java.util.Locale;

/** Says how DuckDB holds the catalog's tables and types. */
public final class StorageNames {
  private StorageNames() {}

  /** The name is qualified because DuckDB has a {@code pg_catalog} that must stay out of reach. */
  static String of(SystemTable table) {
    return "temp.main." + PgQuoting.name(table.fullName());
  }

  public static String of(SystemType type) {
    SystemType element = type.element();
    if (element != null) {
      return of(element) + "[]";
    }
    return switch (type.name()) {
      case "bool" -> "BOOLEAN";
      case "bytea" -> "BLOB";
      case "int2" -> "SMALLINT";
      case "int4" -> "INTEGER";
      case "int8" -> "BIGINT";
      case "float4" -> "FLOAT";
      case "float8" -> "DOUBLE";
      case "numeric" -> "DECIMAL(38,10)";
      case "oid", "xid" -> "UINTEGER";
      case "int2vector" -> "SMALLINT[]";
      case "oidvector" -> "UINTEGER[]";
      case "json", "jsonb" -> "JSON";
      case "date", "time", "timestamp", "timestamptz", "interval", "uuid" ->
          type.name().toUpperCase(Locale.ROOT);
      default -> type.isReference() ? "UINTEGER" : "VARCHAR";
    };
  }
}
