package dev.quern.bi.session;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.sql.Language;
import dev.quern.sql.SqlText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A connection's latest texts, split and lexed, since a dashboard sends the same ones again. */
final class RecentStatements {
  private static final int MOST_CHARACTERS = 16_000;

  private final Map<String, List<SqlText>> byText = new HashMap<>();
  private int characters;

  List<SqlText> of(String text) {
    List<SqlText> statements = byText.get(text);
    if (statements == null) {
      statements = split(text);
      characters += text.length();
      if (characters <= MOST_CHARACTERS) {
        byText.put(text, statements);
      } else {
        byText.clear();
        characters = 0;
      }
    }
    return statements;
  }

  /** An unclosed quote makes the semicolons unreliable, so then no statement may run. */
  private static List<SqlText> split(String text) {
    SqlText script = SqlText.of(text, Language.QUERY);
    Optional<String> unclosed = script.unclosed();
    if (unclosed.isEmpty()) {
      return List.copyOf(script.statements());
    }
    throw new PgException(SqlState.SYNTAX_ERROR, "unterminated " + unclosed.get());
  }
}
