package dev.quern.rewriter.function;

import static java.util.stream.Collectors.joining;

import dev.quern.model.error.QuernException;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.sql.Language;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A regular expression, translated to the syntax that all engines read alike. Only Java's {@code $}
 * and word boundaries are left for {@link RegexSearch} to handle.
 *
 * @param flags {@code i} to ignore case, and {@code s} to let a dot match a line break
 */
record Regex(String body, String flags) {
  private static final Pattern FLAGS = Pattern.compile("\\(\\?([is]+)\\)");
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\\\Q.*?(?:\\\\E|\\z)|\\\\u\\p{XDigit}{4}|\\\\x\\p{XDigit}{2}|\\\\p\\{\\w+}|\\\\.|\\[:\\w+:]|\\[\\^?]?"
              + "|\\(\\?(?:<\\w+>|<?.)|(?:[*+?]|\\{\\d+(?:,\\d*)?})\\+|&&|.",
          Pattern.DOTALL);
  private static final String CLASS = "\\\\[dws]|\\\\p.+|\\[:.+";
  private static final String SPECIAL = "\\.[]{}()*+?^$|-&";

  /** Java's line terminators, as members of a character class. */
  static final String LINE_BREAKS = "\\n\\r\u0085\u2028\u2029";

  static final Regex BEYOND_16_BITS =
      of("[%c-%c]".formatted(Character.MIN_SUPPLEMENTARY_CODE_POINT, Character.MAX_CODE_POINT));

  private static final String SPACES = " \\t\\n\013\\f\\r";

  private static final String WIDE_SPACES =
      "\u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000";

  /** Wraps a case-sensitive pattern that is already in the common syntax. */
  static Regex of(String body) {
    return new Regex(body, "s");
  }

  static Regex read(String written, String flags, Language language) {
    Matcher leading = FLAGS.matcher(written);
    boolean hasFlags = leading.lookingAt();
    String all =
        flags + (hasFlags ? leading.group(1) : "") + (language == Language.QUERY ? "s" : "");
    String dot = all.contains("s") ? "." : "[^" + LINE_BREAKS + "]";
    String body = translate(written.substring(hasFlags ? leading.end() : 0), dot, language);
    try {
      Pattern.compile(body);
    } catch (PatternSyntaxException e) {
      throw Literals.invalid(written, "regular expression: " + e.getDescription());
    }
    if (!all.contains("i")) {
      return of(body);
    }
    return language == Language.QUERY
        ? new Regex(body, "is")
        : of(RegexNode.parse(body).mapItems(Regex::inEitherCase).sql());
  }

  /** Lists both cases of each letter: Java folds only ASCII letters, but the engines fold all. */
  private static RegexNode inEitherCase(RegexNode node) {
    if (node instanceof RegexNode.Repeat repeat) {
      return new RegexNode.Repeat(
          inEitherCase(repeat.item()), repeat.least(), repeat.most(), repeat.suffix());
    }
    if (!(node instanceof RegexNode.Atom atom)) {
      return node;
    }
    Predicate<String> asWritten = Pattern.compile(atom.sql()).asMatchPredicate();
    Predicate<String> folded =
        Pattern.compile(atom.sql(), Pattern.CASE_INSENSITIVE).asMatchPredicate();
    String others =
        IntStream.rangeClosed('A', 'z')
            .mapToObj(Character::toString)
            .filter(letter -> asWritten.test(letter) != folded.test(letter))
            .collect(Collectors.joining());
    if (others.isEmpty()) {
      return atom;
    }

    Matcher members = Pattern.compile("(?s)\\[(\\^?)(.*)]").matcher(atom.sql());
    return new RegexNode.Atom(
        members.matches()
            ? "[" + members.group(1) + others + members.group(2) + "]"
            : "[" + others + atom.sql() + "]");
  }

  /** Returns a regular expression that matches exactly this text. */
  static String quote(String text) {
    return text.codePoints().mapToObj(c -> escaped(Character.toString(c))).collect(joining());
  }

  /** Returns the pattern as the engines get it, with the whole match as group 1. */
  Literal literal() {
    return Literal.text("(?" + flags + ")(" + body + ")");
  }

  /**
   * Returns a group of the first match, or NULL if it is empty or nothing matches. The pattern must
   * be one that needs no {@link RegexSearch}.
   */
  Expr group(Expr text, int group) {
    return FunctionTable.call("match_group", text, literal(), Literal.of(group + 1L));
  }

  Matcher matcher(String text) {
    return Pattern.compile("(?" + flags + ")" + body).matcher(text);
  }

  /** Returns the one text that matches, if the expression has no operators. */
  Optional<String> plainText() {
    String text = body.replaceAll("\\\\(\\W)", "$1");
    return !flags.contains("i") && quote(text).equals(body) ? Optional.of(text) : Optional.empty();
  }

  private static String translate(String written, String dot, Language language) {
    StringBuilder body = new StringBuilder();
    boolean inClass = false;
    boolean startsRange = false;
    boolean endsRange = false;
    for (Matcher tokens = TOKEN.matcher(written); tokens.find(); ) {
      String token = tokens.group();
      if (inClass) {
        // A hyphen makes a range only after a single character.
        boolean isRange = token.equals("-") && startsRange;
        String member = token.equals("-") && !isRange ? "\\-" : member(token, language);
        startsRange = !isRange && !endsRange && !token.matches(CLASS);
        endsRange = isRange;
        body.append(member);
        inClass = !token.equals("]");
      } else if (token.startsWith("[") && !token.startsWith("[:")) {
        body.append(token.replace("]", "\\]"));
        inClass = true;
        startsRange = token.endsWith("]");
        endsRange = false;
      } else {
        body.append(token.equals(".") ? dot : term(token, language));
      }
    }
    return body.toString();
  }

  private static String member(String token, Language language) {
    boolean isQuery = language == Language.QUERY;
    if ((token.startsWith("[:") && isQuery) || token.matches("\\\\[dws]|\\\\p.+")) {
      return characters(token, language);
    }
    if (token.startsWith("\\")) {
      return character(token);
    }
    if (!isQuery && (token.startsWith("[") || token.equals("&&"))) {
      throw unsupportedToken(token + " within brackets");
    }
    return token.replace("[", "\\[").replace("&", "\\&");
  }

  private static String term(String token, Language language) {
    if (token.matches("(?s)\\\\Q.*")) {
      return quote(token.substring(2).replaceFirst("\\\\E$", ""));
    }
    if (token.matches("\\\\[dwsDWS]|\\\\p.+")) {
      String members = characters(token, language);
      return (Character.isUpperCase(token.charAt(1)) ? "[^" : "[") + members + "]";
    }
    if (token.matches("\\(\\?<\\w+>")) {
      return "(";
    }
    boolean isQuery = language == Language.QUERY;
    return switch (token) {
      case "$", "\\Z" -> isQuery ? "\\z" : "$";
      case "\\z", "(?:" -> token;
      case "\\A" -> "^";

      case "\\b", "\\y" -> {
        if (isQuery != token.equals("\\y")) {
          throw unsupportedToken(token);
        }
        yield "\\b";
      }
      case "&&" -> quote(token);
      default -> {
        if (token.startsWith("\\")) {
          yield character(token);
        }
        if (token.codePointCount(0, token.length()) > 1) {
          throw unsupportedToken(token);
        }
        yield token.equals("-") ? quote(token) : token;
      }
    };
  }

  /** Java's classes are ASCII. PostgreSQL's are as in a locale that knows Unicode. */
  private static String characters(String token, Language language) {
    String name = token.replaceAll("^\\\\p?|[{}]|\\[:|:]", "");
    boolean isAscii = language == Language.DEFINITION;
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "d", "digit" -> "0-9";
      case "s", "space" -> isAscii ? SPACES : SPACES + WIDE_SPACES;
      case "w" -> isAscii ? "A-Za-z0-9_" : "\\p{L}\\p{Nd}_";
      case "alnum" -> isAscii ? "A-Za-z0-9" : "\\p{L}\\p{Nd}";
      case "alpha" -> isAscii ? "A-Za-z" : "\\p{L}";
      case "upper" -> isAscii ? "A-Z" : "\\p{Lu}";
      case "lower" -> isAscii ? "a-z" : "\\p{Ll}";
      default -> throw unsupportedToken(token);
    };
  }

  private static String character(String escape) {
    if (escape.matches("\\\\[tnrf]|\\\\")) {
      return escape;
    }
    if (escape.matches("\\\\[ux](?!0+$).+")) {
      return escaped(Character.toString(Integer.parseInt(escape.substring(2), 16)));
    }
    if (Character.isLetterOrDigit(escape.charAt(1))) {
      throw unsupportedToken(escape);
    }
    return escaped(escape.substring(1));
  }

  private static String escaped(String character) {
    return SPECIAL.contains(character) ? "\\" + character : character;
  }

  static QuernException unsupportedToken(String token) {
    return QueryErrors.unsupported("'" + token + "' is not supported in a regular expression");
  }
}
