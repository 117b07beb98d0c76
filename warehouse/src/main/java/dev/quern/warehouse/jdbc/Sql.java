package dev.quern.warehouse.jdbc;

import static java.util.stream.Collectors.joining;

import dev.quern.model.table.DataType;
import java.util.Collection;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells names, text and types in standard SQL. */
public final class Sql {
  private static final Pattern DECIMAL = Pattern.compile("(?i)decimal\\((\\d\\d?), *(\\d\\d?)\\)");

  private Sql() {}

  public static String name(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String text(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** Writes an array of texts. */
  public static String texts(Collection<String> values) {
    return values.stream().map(Sql::text).collect(joining(", ", "ARRAY[", "]::text[]"));
  }

  /** Returns the type that a name such as {@code decimal(18,2)} stands for. */
  public static Optional<DataType> decimalType(String name) {
    Matcher size = DECIMAL.matcher(name);
    return size.matches()
        ? Optional.of(
            DataType.decimal(Integer.parseInt(size.group(1)), Integer.parseInt(size.group(2))))
        : Optional.empty();
  }
}
