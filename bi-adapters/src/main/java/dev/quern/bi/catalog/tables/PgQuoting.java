package dev.quern.bi.catalog.tables;

import java.util.List;
import java.util.regex.Pattern;

/** Writes names and text into SQL. */
public final class PgQuoting {
  /** The words that PostgreSQL takes as a name only in quotes. */
  public static final List<String> RESERVED =
      List.of(
          """
          all analyse analyze and any array as asc asymmetric authorization between binary both case \
          cast check collate collation column concurrently constraint create cross current_catalog \
          current_date current_role current_schema current_time current_timestamp current_user default \
          deferrable desc distinct do else end except false fetch for foreign freeze from full grant \
          group having ilike in initially inner intersect into is isnull join lateral leading left like \
          limit localtime localtimestamp natural not notnull null offset on only or order outer overlaps \
          placing primary references returning right select session_user similar some symmetric table \
          tablesample then to trailing true union unique user using variadic verbose when where window \
          with"""
              .split(" ", -1));

  private static final Pattern PLAIN = Pattern.compile("[a-z_][a-z0-9_]*");

  private PgQuoting() {}

  public static String name(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String text(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  static String nameIfNeeded(String name) {
    return PLAIN.matcher(name).matches() && !RESERVED.contains(name) ? name : name(name);
  }
}
