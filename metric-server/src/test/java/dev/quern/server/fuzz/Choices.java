package dev.quern.server.fuzz;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Reads bytes as choices that make a statement. Mutated text seldom gets past the parser, while
 * this always does, and so brings odd arguments to every function.
 */
final class Choices {
  private static final List<String> FUNCTIONS = functionsOfTheManual();
  private static final List<String> VALUES =
      words(
          """
          id|day|month|at|channel|region|NULL|TRUE|$1|0|1|-1|2|38|-39|400|2147483647|-2147483648
          9223372036854775807|-9223372036854775808|99999999999999999999999999999999999999|0.5|1e308
          0.00000000000000000000000000000000000001|'NaN'::float8|''|'a'|'('|'\\'|'%'|'$9'|'a{99999}'
          '1e999999999'|'day'|'year'|'week'|'epoch'|'yyyy-MM'|'FM999.9'|'UTC'|'+25:00'|'2024-02-30'
          '{a,NULL}'|DATE '0001-01-01'|DATE '9999-12-31'|TIMESTAMP '2024-03-31 02:30'|now()|ARRAY['a']
          INTERVAL '1 day'|INTERVAL '0 seconds'|INTERVAL '-2147483648 months'|INTERVAL '999999999 years'
          INTERVAL '2000000 hours'|MEASURE(total)|MEASURE(so_far)|total|count(*)
          """);
  private static final List<String> FORMS =
      words(
          """
          # + #|# - #|# * #|# / #|# % #|# ^ #|- #|# < #|# = #|# ~ #|# LIKE #|# SIMILAR TO #|# AND #|NOT #
          # IN (#, #)|# = ANY(#)|# BETWEEN # AND #|# AT TIME ZONE #|CASE WHEN # THEN # ELSE # END|(#)[#]
          #::int|#::bigint|#::numeric(38, 37)|#::numeric|#::float8|#::text|#::date|#::timestamptz
          #::interval|#::bool|TRY_CAST(# AS decimal(3, 1))|(SELECT #)|sum(#) FILTER (WHERE #)
          max(#) OVER (ORDER BY # RANGE # PRECEDING)|percentile_cont(#) WITHIN GROUP (ORDER BY #)
          """);
  private static final List<String> STATEMENTS =
      words(
          """
          SELECT #|SELECT #, MEASURE(total) FROM shop GROUP BY ALL|SELECT MEASURE(sold) FROM shop WHERE #
          SELECT MEASURE(mean) FROM shop WHERE day < #|SELECT day FROM shop LIMIT # OFFSET #
          SELECT day, MEASURE(so_far) FROM shop WHERE # > # GROUP BY 1|SELECT # UNION SELECT #
          """);
  private static final int DEEPEST = 4;

  private final ByteArrayInputStream bytes;

  private Choices(byte[] input) {
    bytes = new ByteArrayInputStream(input, 1, input.length);
  }

  /** The first byte is skipped. */
  static String statement(byte[] input) {
    var choices = new Choices(input);
    return choices.fill(choices.pick(STATEMENTS), 0);
  }

  private String expression(int depth) {
    int kind = depth == DEEPEST ? 0 : next() % (3 + depth * depth * 2);
    return switch (kind) {
      case 1 ->
          pick(FUNCTIONS)
              + fill(
                  "(" + String.join(", ", Collections.nCopies(next() % 5, "#")) + ")", depth + 1);
      case 2 -> "(" + fill(pick(FORMS), depth + 1) + ")";
      default -> pick(VALUES);
    };
  }

  private String fill(String form, int depth) {
    var text = new StringBuilder();
    form.chars().forEach(c -> text.append(c == '#' ? expression(depth) : Character.toString(c)));
    return text.toString();
  }

  private String pick(List<String> options) {
    return options.get((options.size() > 256 ? next() << 8 | next() : next()) % options.size());
  }

  private int next() {
    return Math.max(0, bytes.read());
  }

  private static List<String> words(String text) {
    return List.of(text.split("[|\n]"));
  }

  private static List<String> functionsOfTheManual() {
    try {
      return Pattern.compile("`([a-z_0-9]+)`")
          .matcher(Files.readString(Path.of("docs/reference/functions.md")))
          .results()
          .map(found -> found.group(1))
          .distinct()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
