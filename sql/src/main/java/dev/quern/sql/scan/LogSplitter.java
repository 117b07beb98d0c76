package dev.quern.sql.scan;

import dev.quern.sql.Language;
import dev.quern.sql.LexerBase;
import dev.quern.sql.SqlErrors;
import dev.quern.sql.SqlLexer;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Set;
import java.util.function.Consumer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;

/**
 * Splits a log of any length into statements. Logs often lack semicolons, so a statement also ends
 * before a line that can only begin another one.
 */
public final class LogSplitter {
  /** A log is lexed in blocks of about so many characters, since it may not fit in memory. */
  private static final int BLOCK = 1 << 18;

  private static final Set<String> FIRST_WORDS =
      Set.of("select", "begin", "commit", "rollback", "set", "show", "use");
  private static final Set<String> SET_OPERATORS =
      Set.of("union", "all", "distinct", "except", "intersect");

  /**
   * A statement, with any comments before it.
   *
   * @param line where its first token is
   * @param endLine where the text after it begins
   */
  public record Entry(String sql, long line, long endLine) {}

  private final Consumer<Entry> statements;

  /** Holds what has been read since the last complete statement. */
  private final StringBuilder pending = new StringBuilder();

  private long linesBeforePending;

  private LogSplitter(Consumer<Entry> statements) {
    this.statements = statements;
  }

  public static void split(BufferedReader log, Consumer<Entry> statements) throws IOException {
    var splitter = new LogSplitter(statements);
    int leftOver = 0;
    for (String line = log.readLine(); line != null; line = log.readLine()) {
      if (splitter.pending.append(line).append('\n').length() > leftOver + BLOCK) {
        splitter.drain(false);
        leftOver = splitter.pending.length();
      }
    }
    splitter.drain(true);
  }

  /** Hands over the statements that are known to be complete, and keeps the rest. */
  private void drain(boolean isEndOfLog) {
    SqlLexer lexer = LexerBase.create(pending.toString(), Language.QUERY);
    var statement = new Statement(0, 1);
    for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
      Lexeme word = Lexeme.of(token);
      if (!isEndOfLog && SqlErrors.unclosed(token).isPresent()) {
        break;
      } else if (word.is(";")) {
        emit(statement, lexer, token);
        statement = new Statement(token.getStopIndex() + 1, token.getLine());
        continue;
      } else if (statement.endsBefore(word) && startsLine(lexer, token)) {
        emit(statement, lexer, token);
        statement = new Statement(token.getStartIndex(), token.getLine());
      }
      statement.add(word);
    }
    if (isEndOfLog) {
      emit(statement, lexer, lexer.getToken());
    }
    pending.delete(0, pending.offsetByCodePoints(0, statement.start));
    linesBeforePending += statement.startLine - 1;
  }

  private void emit(Statement statement, SqlLexer lexer, Token next) {
    if (statement.firstTokenLine > 0) {
      String sql = text(lexer, statement.start, next.getStartIndex()).strip();
      long line = linesBeforePending + statement.firstTokenLine;
      statements.accept(new Entry(sql, line, linesBeforePending + next.getLine()));
    }
  }

  private static boolean startsLine(SqlLexer lexer, Token token) {
    int start = token.getStartIndex();
    return text(lexer, start - token.getCharPositionInLine(), start).isBlank();
  }

  private static String text(SqlLexer lexer, int start, int end) {
    return lexer.getInputStream().getText(Interval.of(start, end - 1));
  }

  /** The statement that is being read. Its places are within the pending text. */
  private static final class Statement {
    final int start;
    final int startLine;
    int firstTokenLine;
    private int depth;
    private boolean couldBeComplete;
    private String lastWord = "";

    Statement(int start, int startLine) {
      this.start = start;
      this.startLine = startLine;
    }

    void add(Lexeme word) {
      if (firstTokenLine == 0) {
        firstTokenLine = word.token().getLine();
        couldBeComplete = FIRST_WORDS.stream().anyMatch(word::is);
      }
      couldBeComplete |= depth == 0 && word.is("select");
      depth += word.is("(") ? 1 : word.is(")") ? -1 : 0;
      lastWord = word.value();
    }

    boolean endsBefore(Lexeme word) {
      return couldBeComplete
          && depth == 0
          && word.isWord()
          && (word.is("with") || FIRST_WORDS.contains(word.value()))
          && !SET_OPERATORS.contains(lastWord);
    }
  }
}
