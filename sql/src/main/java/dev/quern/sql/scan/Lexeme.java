package dev.quern.sql.scan;

import dev.quern.sql.Quoting;
import dev.quern.sql.SqlLexer;
import dev.quern.sql.SqlText;
import java.util.Arrays;
import java.util.Locale;
import org.antlr.v4.runtime.Token;

/**
 * A token in a form that is easy to compare.
 *
 * @param value a word in lower case, a quoted name without its quotes, or else the token's text
 */
record Lexeme(String value, boolean isWord, Token token) {
  static Lexeme of(Token token) {
    String text = token.getText();
    if (token.getType() == SqlLexer.QUOTED_NAME) {
      // A name with Unicode escapes stays as it is written, since they may be faulty.
      return new Lexeme(startsWord(text) ? text : Quoting.name(text), false, token);
    }
    return SqlText.isConstant(token)
        ? new Lexeme(text, false, token)
        : new Lexeme(text.toLowerCase(Locale.ROOT), startsWord(text), token);
  }

  private static boolean startsWord(String text) {
    return Character.isLetter(text.codePointAt(0)) || text.startsWith("_");
  }

  /** Returns whether this is one of the given keywords, in lower case, or symbols. */
  boolean is(String... choices) {
    return !isConstant()
        && token.getType() != SqlLexer.QUOTED_NAME
        && Arrays.asList(choices).contains(value);
  }

  boolean isName() {
    return isWord || token.getType() == SqlLexer.QUOTED_NAME;
  }

  /** Returns whether this is a constant, or a placeholder for one. */
  boolean isConstant() {
    return SqlText.isConstant(token);
  }
}
