package dev.quern.model.yaml;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes text into YAML, in quotes only where it needs them. */
public final class YamlQuoting {
  private static final Pattern PLAIN =
      Pattern.compile("(?i)(?!(?:null|true|false)$)\\p{L}[\\p{L}\\w .,'`()*/+<>=%|-]*(?<! )");
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\u2028\\u2029\\uFEFF]");

  private YamlQuoting() {}

  public static String scalar(String text) {
    return PLAIN.matcher(text).matches() ? text : quoted(text);
  }

  /** Writes a list on one line. */
  public static String list(Collection<String> items) {
    return items.stream()
        .map(item -> item.contains(",") ? quoted(item) : scalar(item))
        .collect(joining(", ", "[", "]"));
  }

  static String quoted(String text) {
    String escaped = text.replace("\\", "\\\\").replace("\"", "\\\"");
    Function<MatchResult, String> escape =
        found -> Matcher.quoteReplacement("\\u%04x".formatted((int) found.group().charAt(0)));
    return '"' + UNPRINTABLE.matcher(escaped).replaceAll(escape) + '"';
  }
}
