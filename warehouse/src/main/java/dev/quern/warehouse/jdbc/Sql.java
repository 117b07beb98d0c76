package dev.quern.warehouse.jdbc;

import static java.util.stream.Collectors.joining;

import java.util.Collection;

/** Spells names and text in standard SQL. */
public final class Sql {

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
}
