package dev.quern.rewriter.render;

import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates the function table's patterns for an engine that reads them differently. */
public final class RegexTranslation {
  private static final Pattern ESCAPE = Pattern.compile("\\\\p\\{\\w+}|\\\\.", Pattern.DOTALL);

  private static final Map<String, String> CLASSES =
      Map.of(
          "\\p{L}", "[:alpha:]",
          "\\p{Lu}", "[:upper:]",
          "\\p{Ll}", "[:lower:]",
          "\\p{Nd}", "[:digit:]",
          "\\p{M}", "\u0300-\u036f");

  private RegexTranslation() {}

  /** Returns the second argument, if the function takes a regular expression there. */
  public static Optional<String> in(Call call) {
    return call.operator() instanceof Operator.Portable function
            && function.signature().contains("(text, regex")
        ? Literal.valueOf(call.arg(1), String.class)
        : Optional.empty();
  }

  /** Writes Unicode properties as POSIX classes, for an engine that lacks or confuses them. */
  public static String withPosixClasses(String regex) {
    return replaceEscapes(regex, CLASSES);
  }

  /** Replaces each escape, such as {@code \b}, that {@code escapes} has an entry for. */
  public static String replaceEscapes(String regex, Map<String, String> escapes) {
    Matcher found = ESCAPE.matcher(regex);
    return found.replaceAll(
        escape -> Matcher.quoteReplacement(escapes.getOrDefault(escape.group(), escape.group())));
  }
}
