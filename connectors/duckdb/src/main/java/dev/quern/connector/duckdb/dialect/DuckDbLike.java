package dev.quern.connector.duckdb.dialect;

import java.util.regex.Pattern;

/**
 * LIKE in DuckDB's SQL. Its own tries every way to place each {@code %} and cannot be interrupted,
 * so a pattern with several is matched as a regular expression, which does not backtrack.
 */
public final class DuckDbLike {
  private static final String SEVERAL_WILDCARDS = "(?s)%[^%]*%.";
  private static final Pattern SLOW = Pattern.compile(SEVERAL_WILDCARDS);

  /** A last, lone escape character makes an expression that is refused, as the pattern would be. */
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

  /** The test on operands in SQL. For a constant pattern the engine keeps just one of its ways. */
  public static String sql(String text, String pattern, String escape) {
    String isSlow = "regexp_matches(%s, '%s')".formatted(pattern, SEVERAL_WILDCARDS);
    // A branch that is not taken may still be computed, if all its operands are constants.
    String quick = "CASE WHEN NOT %s THEN %s END".formatted(isSlow, pattern);
    return "CASE WHEN %s THEN regexp_full_match(%s, %s, 's') ELSE %s LIKE %s ESCAPE %s END"
        .formatted(isSlow, text, AS_REGEX.formatted(pattern, escape), text, quick, escape);
  }
}
