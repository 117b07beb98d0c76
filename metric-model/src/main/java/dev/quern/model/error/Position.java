package dev.quern.model.error;

import java.io.Serializable;

/** A place in SQL text. Lines and columns start at 1 and count code points. */
public record Position(int line, int column) implements Serializable {
  /** Returns the position as the wire protocol reports it: a character's number, from 1. */
  public int offsetIn(String sql) {
    int lineStart = 0;
    for (int passed = 1; passed < line; passed++) {
      lineStart = sql.indexOf('\n', lineStart) + 1;
    }
    return sql.codePointCount(0, lineStart) + column;
  }
}
