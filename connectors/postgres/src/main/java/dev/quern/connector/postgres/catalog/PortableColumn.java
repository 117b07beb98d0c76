package dev.quern.connector.postgres.catalog;

import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TextOrigin;
import dev.quern.warehouse.jdbc.Sql;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column under its portable type, and the SQL that gives it exactly that type.
 *
 * @param loggedType the SQL type as which its text in the capture log is read
 */
public record PortableColumn(Column column, String sql, String loggedType) {
  private static final int MONEY_PRECISION = 19;
  private static final Pattern NUMERIC = Pattern.compile("numeric\\((\\d+),(-?\\d+)\\)");

  /**
   * A column as the catalog has it, with domains resolved.
   *
   * @param type the name of its type in {@code pg_type}, or {@code enum}
   * @param declared its type as it is written in SQL
   * @param looseCollation the SQL name of its collation, if that is nondeterministic
   * @param moneyScale the decimal places of the database's currency
   * @param labels those of an enum, in its order
   */
  record Native(
      String name,
      String type,
      String declared,
      boolean hasOwnCollation,
      @Nullable String looseCollation,
      int moneyScale,
      List<String> labels) {}

  private PortableColumn(Native from, DataType type, String sql) {
    this(new Column(from.name(), type), sql, loggedType(from));
  }

  /** Avoids user-defined types, which the login may have no right to name. */
  private static String loggedType(Native from) {
    return switch (from.type()) {
      case "enum", "citext" -> "text";
      case "_citext" -> "text[]";
      default -> from.declared();
    };
  }

  static PortableColumn of(Native from) {
    return switch (from.type()) {
      case "bool" -> cast(from, DataType.BOOLEAN, "boolean");
      case "int2", "int4" -> cast(from, DataType.INTEGER, "integer");
      case "int8", "oid" -> cast(from, DataType.BIGINT, "bigint");
      // The direct cast would turn 0.1 into 0.10000000149.
      case "float4" ->
          new PortableColumn(
              from, DataType.DOUBLE, "CAST(" + asText(from) + " AS double precision)");
      case "float8" -> cast(from, DataType.DOUBLE, "double precision");
      case "numeric" -> numeric(from);
      case "money" -> decimal(from, MONEY_PRECISION, from.moneyScale());
      case "text", "varchar", "bpchar", "char", "name", "uuid", "enum" -> text(from);
      case "citext" -> cast(from, DataType.CITEXT, from.declared());
      case "_citext" -> cast(from, DataType.CITEXT_ARRAY, from.declared());
      case "_text", "_varchar", "_bpchar" ->
          cast(from, DataType.TEXT_ARRAY.from(origin(from)), "text[]");
      case "date" -> cast(from, DataType.DATE, "date");
      case "timestamp" -> cast(from, DataType.TIMESTAMP, "timestamp");
      case "timestamptz" -> cast(from, DataType.TIMESTAMPTZ, "timestamptz");
      default -> new PortableColumn(from, DataType.OTHER, Sql.name(from.name()));
    };
  }

  private static PortableColumn text(Native from) {
    String collation = from.looseCollation();
    return collation == null
        ? cast(from, DataType.TEXT.from(origin(from)), "text")
        : new PortableColumn(from, DataType.COLLATED_TEXT, asText(from) + " COLLATE " + collation);
  }

  private static String asText(Native from) {
    return "CAST(" + Sql.name(from.name()) + " AS text)";
  }

  private static TextOrigin origin(Native from) {
    return switch (from.type()) {
      case "varchar", "_varchar" -> TextOrigin.VARCHAR;
      case "bpchar", "_bpchar" -> TextOrigin.ofChar(from.declared());
      case "uuid" -> TextOrigin.UUID;
      case "enum" -> TextOrigin.ofEnum(from.labels());
      default -> TextOrigin.TEXT;
    };
  }

  /** The default collation tells all different texts apart, and never clashes with another. */
  private static PortableColumn cast(Native from, DataType type, String target) {
    String cast = "CAST(" + Sql.name(from.name()) + " AS " + target + ")";
    return new PortableColumn(
        from, type, from.hasOwnCollation() ? cast + " COLLATE \"default\"" : cast);
  }

  private static PortableColumn numeric(Native from) {
    Matcher declared = NUMERIC.matcher(from.declared());
    if (!declared.matches()) {
      return cast(from, DataType.NUMERIC, "numeric");
    }
    int scale = Integer.parseInt(declared.group(2));
    int places = Math.max(0, scale);
    int precision = Math.max(places, Integer.parseInt(declared.group(1)) - Math.min(0, scale));
    return precision <= DataType.MAX_PRECISION
        ? decimal(from, precision, places)
        : cast(from, DataType.NUMERIC, "numeric");
  }

  private static PortableColumn decimal(Native from, int precision, int scale) {
    DataType type = DataType.decimal(precision, scale);
    return cast(from, type, "numeric(" + type.precision() + "," + type.scale() + ")");
  }
}
