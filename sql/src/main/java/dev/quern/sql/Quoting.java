package dev.quern.sql;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.sql.SqlParser.QualifiedNameContext;
import dev.quern.sql.SqlParser.WordContext;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.ParserRuleContext;

/** Takes the quotes off names and strings. */
public final class Quoting {
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(u\\p{XDigit}{4}|U00(?:0\\p{XDigit}|10)\\p{XDigit}{4}|[01][0-7]{2}|.)|''|\"\"",
          Pattern.DOTALL);

  private static final Pattern POSTGRES_ESCAPE =
      Pattern.compile(
          "\\\\(u\\p{XDigit}{4}|U000\\p{XDigit}{5}|x\\p{XDigit}{1,2}|[0-7]{1,3}|.)|''",
          Pattern.DOTALL);

  private static final Pattern UNICODE_ESCAPE =
      Pattern.compile("\\\\(\\p{XDigit}{4}|\\+(?:0\\p{XDigit}|10)\\p{XDigit}{4}|\\\\)?");

  private Quoting() {}

  public static List<String> parts(QualifiedNameContext name) {
    return name.name().stream().map(Quoting::name).toList();
  }

  public static String lastPart(QualifiedNameContext name) {
    return name(name.getStop().getText());
  }

  public static String name(ParserRuleContext name) {
    return name(name.getText());
  }

  /** Returns a quoted name as it is spelt, and any other in lower case. */
  public static String name(String text) {
    if (isUnicode(text)) {
      return unicode(text);
    }
    return text.startsWith("\"") || text.startsWith("`")
        ? undoubled(text)
        : text.toLowerCase(Locale.ROOT);
  }

  /** Returns the text of a name, a string or a signed number in a session command. */
  public static String value(WordContext word) {
    String sign = word.sign == null ? "" : word.sign.getText();
    if (word.STRING() != null) {
      return sign + string(word.STRING().getText(), Language.QUERY);
    }
    return sign + (word.label() != null ? name(word.label()) : word.NUMBER().getText());
  }

  public static String string(String text, Language language) {
    return switch (Character.toLowerCase(text.charAt(0))) {
      case '$' -> {
        int tag = text.indexOf('$', 1) + 1;
        yield text.substring(tag, text.length() - tag);
      }
      case 'u' -> unicode(text);
      case 'r' -> text.substring(2, text.length() - 1);
      case 'e' -> unescaped(text.substring(1), language);
      default -> language == Language.QUERY ? undoubled(text) : unescaped(text, language);
    };
  }

  private static boolean isUnicode(String text) {
    return text.regionMatches(true, 0, "u&", 0, 2);
  }

  private static String unicode(String text) {
    return UNICODE_ESCAPE
        .matcher(undoubled(text.substring(2)))
        .replaceAll(
            match -> {
              if (match.group(1) == null) {
                throw new QuernException(
                    ErrorCode.SYNTAX_ERROR, "Write a Unicode escape as \\XXXX or \\+XXXXXX");
              }
              String code = match.group(1).equals("\\") ? "\\" : "u" + match.group(1);
              return Matcher.quoteReplacement(escaped(code, Language.QUERY));
            });
  }

  private static String undoubled(String quoted) {
    String quote = quoted.substring(0, 1);
    return quoted.substring(1, quoted.length() - 1).replace(quote + quote, quote);
  }

  private static String unescaped(String quoted, Language language) {
    String quote = quoted.substring(0, 1);
    return (language == Language.QUERY ? POSTGRES_ESCAPE : ESCAPE)
        .matcher(quoted.substring(1, quoted.length() - 1))
        .replaceAll(
            match -> {
              if (match.group(1) == null) {
                return match.group().startsWith(quote) ? quote : match.group();
              }
              return Matcher.quoteReplacement(escaped(match.group(1), language));
            });
  }

  private static String escaped(String code, Language language) {
    boolean isOctal = code.matches(language == Language.QUERY ? "[0-7]+" : "0|[0-7]{3}");
    if (isOctal || code.matches("[uUx].+")) {
      int character = isOctal ? Integer.parseInt(code, 8) : Integer.parseInt(code.substring(1), 16);
      if (character > Byte.MAX_VALUE && (isOctal || code.startsWith("x"))) {
        throw new QuernException(
            ErrorCode.UNSUPPORTED,
            "Write a character beyond ASCII by its code point, not as bytes");
      }
      if (character == 0) {
        throw new QuernException(ErrorCode.SYNTAX_ERROR, "Text cannot contain a NUL character");
      }
      return Character.toString(character);
    }
    return switch (code) {
      case "n" -> "\n";
      case "r" -> "\r";
      case "t" -> "\t";
      case "b" -> "\b";
      case "f" -> language == Language.QUERY ? "\f" : code;
      case "Z" -> language == Language.QUERY ? code : "\032";
      // Spark leaves these for LIKE to read.
      case "%", "_" -> language == Language.DEFINITION ? "\\" + code : code;
      default -> code;
    };
  }
}
