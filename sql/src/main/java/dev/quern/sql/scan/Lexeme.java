package dev.quern.sql.scan;

import dev.quern.sql.Quoting;
import dev.quern.sql.SqlLexer;
import java.util.Arrays;
import java.util.Locale;
import org.antlr.v4.runtime.Token;

/**
 * A token in a form that is easy to compare.
 *
 * @param value a word in lower case, a quoted name without its quotes, or else the token's text
 */
record Lexeme(Kind kind, String value, Token token) {
  enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    PARAMETER,
    SYMBOL
  }

  static Lexeme of(Token token) {
    String text = token.getText();
    return switch (token.getType()) {
      case SqlLexer.STRING -> new Lexeme(Kind.STRING, text, token);
      case SqlLexer.NUMBER -> new Lexeme(Kind.NUMBER, text, token);
      case SqlLexer.PARAMETER -> new Lexeme(Kind.PARAMETER, text, token);
      // A name with Unicode escapes stays as it is written, since they may be faulty.
      case SqlLexer.QUOTED_NAME ->
          new Lexeme(Kind.QUOTED_NAME, startsWord(text) ? text : Quoting.name(text), token);
      default ->
          new Lexeme(
              startsWord(text) ? Kind.WORD : Kind.SYMBOL, text.toLowerCase(Locale.ROOT), token);
    };
  }

  private static boolean startsWord(String text) {
    return Character.isLetter(text.codePointAt(0)) || text.startsWith("_");
  }

  /** Returns whether this is one of the given keywords, in lower case, or symbols. */
  boolean is(String... choices) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && Arrays.asList(choices).contains(value);
  }

  boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }

  /** Returns whether this is a constant, or a placeholder for one. */
  boolean isConstant() {
    return !isName() && kind != Kind.SYMBOL;
  }
}
