package dev.quern.rewriter.render;

import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where an engine reads the function table's regular expressions otherwise. */
final class RegexSpelling {
  private static final Pattern ESCAPE = Pattern.compile("\\\\p\\{\\w+}|\\\\.", Pattern.DOTALL);

  /** PostgreSQL has no properties, and Trino 476 confuses two that are both repeated. */
  private static final Map<String, String> CLASSES =
      Map.of(
          "\\p{L}",
          "[:alpha:]",
          "\\p{Lu}",
          "[:upper:]",
          "\\p{Ll}",
          "[:lower:]",
          "\\p{Nd}",
          "[:digit:]",
          "\\p{M}",
          "\u0300-\u036f");

  private static final Map<String, String> POSTGRES_ANCHORS = Map.of("\\b", "\\y", "\\z", "\\Z");

  private RegexSpelling() {}

  /** The second argument, if the function takes a regular expression there. */
  static Optional<String> in(Call call) {
    return call.operator() instanceof Operator.Portable function
            && function.signature().contains("(text, regex")
        ? Literal.valueOf(call.arg(1), String.class)
        : Optional.empty();
  }

  static String forTrino(String regex) {
    return respell(regex, CLASSES);
  }

  static String forPostgres(String regex) {
    return respell(respell(regex, CLASSES), POSTGRES_ANCHORS);
  }

  /** Whether PostgreSQL's collation decides what matches. */
  static boolean knowsLetters(String regex) {
    return regex.startsWith("(?i") || regex.contains("\\p") || regex.contains("\\b");
  }

  private static String respell(String regex, Map<String, String> escapes) {
    return ESCAPE
        .matcher(regex)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(escapes.getOrDefault(escape.group(), escape.group())));
  }
}
