package dev.quern.migration.conversion;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.sql.Language;
import dev.quern.warehouse.jdbc.Sql;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Writes constants so that they are read back with the same value and type. */
final class LiteralWriter {
  private static final List<String> INTERVAL_UNITS = List.of("months", "days", "microseconds");

  private LiteralWriter() {}

  static String write(Expr constant, Language language) {
    if (!(constant instanceof Literal literal)) {
      return interval(constant.children());
    }
    Object value = literal.value();
    String type = type(literal.type(), language);
    if (value == null) {
      return literal.equals(Literal.NULL) ? "NULL" : "CAST(NULL AS " + type + ")";
    } else if (value instanceof String text) {
      return language == Language.QUERY
          ? Sql.text(text)
          : "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    } else if (value instanceof Long number) {
      return number < 0 || literal.equals(Literal.of(number))
          ? number.toString()
          : "CAST(" + number + " AS " + type + ")";
    } else if (value instanceof BigDecimal number && literal.type().isUnsized()) {
      // No definition can name that type, but a constant takes it from what it meets.
      return number.toPlainString();
    } else if (value instanceof BigDecimal number) {
      return number.scale() > 0 && literal.equals(Literal.of(number))
          ? number.toPlainString()
          : "CAST(" + number.toPlainString() + " AS " + type + ")";
    } else if (value instanceof Boolean) {
      return value.toString().toUpperCase(Locale.ROOT);
    } else if (value instanceof LocalDate) {
      return "DATE '" + value + "'";
    } else if (value instanceof LocalDateTime time) {
      return "TIMESTAMP '"
          + time.format(DateTimeFormatter.ISO_LOCAL_DATE_TIME).replace('T', ' ')
          + "'";
    } else if (value instanceof Double number && Double.isFinite(number) && number >= 0) {
      return number + (number.toString().contains("E") ? "" : "E0");
    }
    return "CAST('" + value + "' AS " + type + ")";
  }

  static String type(DataType type, Language language) {
    return language == Language.DEFINITION && type.is(DataType.Kind.TEXT)
        ? "STRING"
        : type.toString().toUpperCase(Locale.ROOT);
  }

  private static String interval(List<Expr> parts) {
    StringJoiner text = new StringJoiner(" ", "INTERVAL '", "'").setEmptyValue("INTERVAL '0 days'");
    for (int i = 0; i < parts.size(); i++) {
      long amount = Literal.valueOf(parts.get(i), Long.class).orElseThrow();
      if (amount != 0) {
        text.add(amount + " " + INTERVAL_UNITS.get(i));
      }
    }
    return text.toString();
  }
}
