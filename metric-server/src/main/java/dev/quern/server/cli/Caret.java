package dev.quern.server.cli;

import dev.quern.model.error.Position;
import dev.quern.server.terminal.TerminalText;
import java.util.List;

/** Points at a place in a query. */
final class Caret {
  /** The characters kept on each side of the position, few enough that the line does not wrap. */
  private static final int CONTEXT = 50;

  private Caret() {}

  /** Returns the query's line with a caret beneath it, or nothing if there is no such line. */
  static List<String> under(String sql, Position position) {
    String[] lines = sql.split("\r?\n", -1);
    if (position.line() < 1 || position.line() > lines.length) {
      return List.of();
    }
    int[] line = lines[position.line() - 1].replace('\t', ' ').codePoints().toArray();
    int at = Math.max(0, Math.min(position.column() - 1, line.length));
    int from = Math.max(0, at - CONTEXT);
    int to = Math.min(line.length, at + CONTEXT);
    String before =
        "line " + position.line() + ": " + (from > 0 ? "..." : "") + text(line, from, at);
    String after = text(line, at, to) + (to < line.length ? "..." : "");
    return List.of(before + after, " ".repeat(TerminalText.width(before)) + "^");
  }

  private static String text(int[] codePoints, int from, int to) {
    return TerminalText.printable(new String(codePoints, from, to - from));
  }
}
