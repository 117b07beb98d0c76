package dev.quern.rewriter.function;

import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.sql.Language;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a pattern of {@code SIMILAR TO} into a regular expression. */
final class SimilarPattern {
  private SimilarPattern() {}

  static Regex read(Arguments args) {
    String pattern = args.constantText(1);
    String escape = TextFunctions.escapeCharacter(args);
    String escaped = escape.isEmpty() ? "(?!)" : Pattern.quote(escape);
    Pattern tokens =
        Pattern.compile(escaped + "(.)|(\\[\\^?+]?+(?:\\[:\\w+:]|[^]])*+]?)|.", Pattern.DOTALL);
    String regex =
        tokens
            .matcher(pattern)
            .replaceAll(token -> Matcher.quoteReplacement(translate(token, escape)));
    return Regex.read("^(?:" + regex + ")$", "", Language.QUERY);
  }

  private static String translate(MatchResult token, String escape) {
    String text = token.group();
    boolean isClass = token.group(2) != null;
    boolean escapesOddly =
        isClass
            && !escape.equals("\\")
            && (text.contains("\\") || (!escape.isEmpty() && text.contains(escape)));
    if (escapesOddly || text.equals(escape) || text.equals(escape + "\"")) {
      throw QueryErrors.unsupported("'" + text + "' is not supported in a pattern of SIMILAR TO");
    }
    if (token.group(1) != null && !escape.isEmpty()) {
      return "\\" + token.group(1);
    }
    return switch (text) {
      case "%" -> ".*";
      case "_" -> ".";
      case "(" -> "(?:";
      case "\\", ".", "^", "$" -> "\\" + text;
      default -> text;
    };
  }
}
