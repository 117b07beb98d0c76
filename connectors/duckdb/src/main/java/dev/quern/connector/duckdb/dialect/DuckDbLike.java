package dev.quern.connector.duckdb.dialect;

import java.util.regex.Pattern;

/**
 * Writes LIKE in DuckDB's SQL. DuckDB's own LIKE tries every way to place each {@code %} and cannot
 * be interrupted, so a pattern with several is matched as a regular expression, which does not
 * backtrack.
 */
public final class DuckDbLike {
  private static final String SEVERAL_WILDCARDS = "(?s)%[^%]*%.";
  private static final Pattern SLOW = Pattern.compile(SEVERAL_WILDCARDS);

  /** A lone escape character at the end makes the expression invalid, as it does the pattern. */
  private static final String AS_REGEX =
      """
      list_aggregate(list_transform(regexp_extract_all(%1$s, '(?s)(?:' || regexp_escape(%2$s) || ')?.'), \
      lambda token: CASE token WHEN %2$s THEN '\\' WHEN '%%' THEN '.*' WHEN '_' THEN '.' \
      ELSE regexp_escape(token[-1]) END), 'string_agg', '')\
      """;

  private DuckDbLike() {}

  /** Whether DuckDB's own LIKE matches the pattern in little time. */
  public static boolean isQuick(String pattern) {
    return !SLOW.matcher(pattern).find();
  }

  /** Returns the test as SQL. For a constant pattern the engine keeps only one of its branches. */
  public static String sql(String text, String pattern, String escape) {
    String isSlow = "regexp_matches(%s, '%s')".formatted(pattern, SEVERAL_WILDCARDS);
    // A branch that is not taken may still be computed, if all its operands are constants.
    String quick = "CASE WHEN NOT %s THEN %s END".formatted(isSlow, pattern);
    return "CASE WHEN %s THEN regexp_full_match(%s, %s, 's') ELSE %s LIKE %s ESCAPE %s END"
        .formatted(isSlow, text, AS_REGEX.formatted(pattern, escape), text, quick, escape);
  }
}
