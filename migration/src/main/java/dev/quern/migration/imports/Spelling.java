package dev.quern.migration.imports;

import dev.quern.rewriter.syntax.SqlGrammarLexer;
import dev.quern.warehouse.NativeSql;
import dev.quern.warehouse.NativeSql.Trait;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/** The differences between dialects that only the words show, since the parser reads them alike. */
final class Spelling {
  private Spelling() {}

  static List<? extends Token> tokens(String sql) {
    return new SqlGrammarLexer(CharStreams.fromString(sql)).getAllTokens();
  }

  /** The token at an index in lower case, or empty text if there is none. */
  static String word(List<? extends Token> tokens, int index) {
    return index < 0 || index >= tokens.size()
        ? ""
        : tokens.get(index).getText().toLowerCase(Locale.ROOT);
  }

  /** The query as PostgreSQL would need it written, on the same lines. */
  static String asPostgres(String sql, NativeSql engine) {
    List<? extends Token> tokens = tokens(sql);
    StringBuilder text = new StringBuilder(sql);
    for (int i = tokens.size() - 1; i >= 0; i--) {
      String word = word(tokens, i);
      boolean isType =
          word(tokens, i - 1).equals("::")
              || (word(tokens, i - 1).equals("as") && word(tokens, i + 1).equals(")"));
      if (isType
          && (word.matches("real|float4")
              || (word.equals("float") && engine.has(Trait.FLOAT_IS_REAL)))) {
        throw QueryFlattener.refusal("It casts to a float of 32 bits, which Quern does not have");
      }
      if (isInFieldPrecision(tokens, i)) {
        text.replace(
            start(sql, tokens.get(i)),
            start(sql, tokens.get(i)) + word.length(),
            " ".repeat(word.length()));
      }
      if (engine.has(Trait.ORDER_BY_ALL) && isLastOrderByAll(tokens, i)) {
        // A table keeps no order.
        text.setLength(start(sql, tokens.get(i)));
      }
      if (engine.has(Trait.DOUBLE_SLASH_DIVISION)
          && word.equals("/")
          && sql.startsWith("//", start(sql, tokens.get(i)))) {
        text.replace(start(sql, tokens.get(i)), start(sql, tokens.get(i)) + 2, " DIV ");
      }
      if (engine.has(Trait.NULLS_SORT_LAST)
          && word.equals("desc")
          && !word(tokens, i + 1).equals("nulls")
          && !word(tokens, i - 1).equals(".")) {
        text.insert(sql.offsetByCodePoints(0, tokens.get(i).getStopIndex() + 1), " NULLS LAST");
      }
    }
    return text.toString();
  }

  private static boolean isLastOrderByAll(List<? extends Token> tokens, int index) {
    return word(tokens, index + 3).matches(";?")
        && word(tokens, index).equals("order")
        && word(tokens, index + 2).equals("all");
  }

  /** The {@code (3)} of {@code INTERVAL '90' DAY (3)}, which only says how many digits may come. */
  private static boolean isInFieldPrecision(List<? extends Token> tokens, int index) {
    return IntStream.rangeClosed(index - 2, index)
        .anyMatch(
            open ->
                word(tokens, open).equals("(")
                    && word(tokens, open - 3).equals("interval")
                    && word(tokens, open - 1).matches("year|month|day|hour|minute")
                    && word(tokens, open + 1).matches("\\d+")
                    && word(tokens, open + 2).equals(")"));
  }

  private static int start(String sql, Token token) {
    return sql.offsetByCodePoints(0, token.getStartIndex());
  }
}
