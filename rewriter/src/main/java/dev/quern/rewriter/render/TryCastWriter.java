package dev.quern.rewriter.render;

import dev.quern.model.table.DataType;
import java.util.List;

/**
 * Writes TRY_CAST. Engines accept different formats, so a pattern picks out the text that all of
 * them read alike, and the engine sees NULL in place of any other.
 */
record TryCastWriter(Dialect dialect) {
  private static final String SPACE = "[ \\t\\r\\n]*";
  private static final String WHOLE = "[+-]?[0-9]{1,38}";
  private static final String NUMBER =
      "[+-]?(?:[0-9]{1,200}(?:[.][0-9]{0,200})?|[.][0-9]{1,200})(?:[eE][+-]?[0-9]{1,3})?";
  private static final String YEAR = "(?:[1-9][0-9]{3}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])";
  private static final String MULTIPLE_OF_4 = "(?:0[48]|[2468][048]|[13579][26])";
  private static final String DAY_OF_ANY_YEAR =
      "(?:(?:0?[1-9]|1[0-2])-(?:0?[1-9]|1[0-9]|2[0-8])|(?:0?[13-9]|1[0-2])-(?:29|30)|(?:0?[13578]|1[02])-31)";
  private static final String LEAP_YEAR = "(?:[0-9]{2}%1$s|%1$s00)".formatted(MULTIPLE_OF_4);
  private static final String DATE =
      "(?:%s-%s|%s-0?2-29)".formatted(YEAR, DAY_OF_ANY_YEAR, LEAP_YEAR);
  private static final String TIME =
      "[T ](?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]{1,9})?)?";
  private static final String OFFSET =
      "(?:Z|[+-](?:(?:0[0-9]|1[0-3])(?::?[0-5][0-9])?|14(?::?00)?))";
  private static final String DATE_TIME = DATE + "(?:" + TIME + "(?: ?" + OFFSET + ")?)?";
  private static final String UP_TO_MICROS = "^([0-9-]+(?:[T ][0-9:]+(?:[.][0-9]{1,6})?)?)";

  String write(String sql, DataType from, DataType to) {
    if (from.isNumber()) {
      return dialect.numberOrNull(sql, from, to);
    }
    return switch (to.kind()) {
      case BOOLEAN -> toBoolean(sql);
      case INTEGER, BIGINT -> {
        DataType wide = DataType.decimal(DataType.MAX_PRECISION, 0);
        yield dialect.numberOrNull(dialect.cast(matching(sql, WHOLE), wide), wide, to);
      }
      case DECIMAL -> dialect.numberOrNull(matching(sql, NUMBER), from, to);
      case DOUBLE -> toDouble(sql);
      case DATE -> dialect.cast(local(sql), to);
      case TIMESTAMP -> local(sql);
      case TIMESTAMPTZ -> instant(sql);
      default -> throw new IllegalArgumentException("No TRY_CAST to " + to);
    };
  }

  private String toBoolean(String sql) {
    String word = "lower(" + matching(sql, "[A-Za-z01]+") + ")";
    return Template.fill(
        "CASE WHEN {0} IN ('t', 'true', 'y', 'yes', 'on', '1') THEN TRUE WHEN {0} IN ('f', 'false', 'n', 'no', 'off', '0') THEN FALSE END",
        List.of(word));
  }

  private String toDouble(String sql) {
    String named =
        Template.fill(
            "CASE replace(lower({0}), 'infinity', 'inf') WHEN 'nan' THEN 'NaN' WHEN 'inf' THEN 'Infinity' WHEN '+inf' THEN 'Infinity' WHEN '-inf' THEN '-Infinity' END",
            List.of(matching(sql, "[+-]?[A-Za-z]+")));
    String number = dialect.numberOrNull(matching(sql, NUMBER), DataType.TEXT, DataType.DOUBLE);
    return Dialect.function("coalesce", List.of(number, dialect.cast(named, DataType.DOUBLE)));
  }

  private String local(String sql) {
    String text = dialect.firstGroup(matching(sql, DATE_TIME), UP_TO_MICROS);
    return dialect.cast("replace(" + text + ", 'T', ' ')", DataType.TIMESTAMP);
  }

  private String instant(String sql) {
    String offset = dialect.firstGroup(sql, TIME + " ?(" + OFFSET + ")" + SPACE + "$");
    return dialect.cast(
        dialect.cast(local(sql), DataType.TEXT) + " || replace(" + offset + ", 'Z', '+00:00')",
        DataType.TIMESTAMPTZ);
  }

  /** Extracts the text without the space around it, or NULL if it does not match the pattern. */
  private String matching(String sql, String pattern) {
    return dialect.firstGroup(sql, "^" + SPACE + "(" + pattern + ")" + SPACE + "$");
  }
}
