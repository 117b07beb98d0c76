package dev.quern.sql;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.LimitText;
import dev.quern.model.error.QuernException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.antlr.v4.runtime.Token;

/** How deeply a statement may nest, and how long its IN lists may be. */
public record SqlLimits(int nesting, int inList) {
  /** This nests deeper than any tool writes, and stays far from the end of a thread's stack. */
  public static final SqlLimits DEFAULT = new SqlLimits(100, 100_000);

  /** The parser takes quadratic time over the parts of one name. */
  private static final int MOST_DOTS = 100;

  /** Refuses text that is over a limit, before the parser spends time or stack on it. */
  public void check(SqlText sql) {
    List<Token> tokens = sql.tokens();
    Deque<Bracket> open = new ArrayDeque<>();
    int dots = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      switch (token.getType()) {
        case SqlLexer.OPEN_PAREN, SqlLexer.OPEN_BRACKET -> {
          open.push(new Bracket(i > 0 && tokens.get(i - 1).getType() == SqlLexer.IN));
          if (open.size() > nesting) {
            throw exceeded(token, "Parentheses nest more than " + nesting + " deep", "sql_nesting");
          }
        }
        case SqlLexer.CLOSE_PAREN, SqlLexer.CLOSE_BRACKET -> open.poll();
        case SqlLexer.COMMA -> {
          Bracket list = open.peek();
          if (list != null && list.followsIn && ++list.items > inList) {
            throw exceeded(token, "An IN list has more than " + inList + " items", "in_list");
          }
        }
        case SqlLexer.DOT -> {
          dots = i > 1 && tokens.get(i - 2).getType() == SqlLexer.DOT ? dots + 1 : 1;
          if (dots > MOST_DOTS) {
            throw SqlErrors.at(token, ErrorCode.LIMIT_EXCEEDED, "A name has too many parts");
          }
        }
        default -> {}
      }
    }
  }

  private static QuernException exceeded(Token token, String message, String setting) {
    return SqlErrors.at(token, ErrorCode.LIMIT_EXCEEDED, message + LimitText.key(setting));
  }

  private static final class Bracket {
    final boolean followsIn;
    int items = 1;

    Bracket(boolean followsIn) {
      this.followsIn = followsIn;
    }
  }
}
