package dev.quern.migration.querylog;

import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a log into statements: at semicolons, and where a line can only begin another one. */
final class SqlLog {
  /** Quotes and comments are followed here, since a log is too long to give to a lexer whole. */
  private static final Pattern MARK = Pattern.compile("--|/\\*|\\*/|['\"`();]|\\$\\w*+\\$|\\w++");

  private static final Set<String> COMMANDS =
      Set.of("begin", "commit", "rollback", "set", "show", "use");
  private static final Set<String> SET_OPERATORS =
      Set.of("union", "all", "distinct", "except", "intersect");

  private final LogText text;
  private final StatementCounter tally;
  private final StringBuilder statement = new StringBuilder();
  private long line;
  private long firstLine;
  private int depth;
  private boolean couldEnd;
  private String lastWord = "";

  /** What ends the quote or comment that is open. */
  private String closer = "";

  private SqlLog(LogText text, StatementCounter tally) {
    this.text = text;
    this.tally = tally;
  }

  static void read(LogText text, StatementCounter tally) throws IOException {
    var log = new SqlLog(text, tally);
    var lines = new BufferedReader(text);
    for (String next = lines.readLine(); next != null; next = lines.readLine()) {
      log.take(next);
    }
    log.finish();
  }

  private void take(String next) {
    line++;
    int taken = 0;
    Matcher marks = MARK.matcher(next);
    while (marks.find()) {
      String mark = marks.group().toLowerCase(Locale.ROOT);
      if (!closer.isEmpty()) {
        closer = mark.equals(closer) ? "" : closer;
      } else if (mark.equals("--")) {
        break;
      } else if (mark.equals("/*")) {
        closer = "*/";
      } else if (mark.equals(";")) {
        statement.append(next, taken, marks.start());
        taken = marks.end();
        finish();
      } else {
        if (beginsAnother(mark) && next.substring(0, marks.start()).isBlank()) {
          finish();
        }
        follow(mark);
      }
    }
    statement.append(next, taken, next.length()).append('\n');
  }

  private boolean beginsAnother(String word) {
    return couldEnd
        && depth == 0
        && !SET_OPERATORS.contains(lastWord)
        && (word.equals("select") || word.equals("with") || COMMANDS.contains(word));
  }

  private void follow(String mark) {
    boolean isFirst = firstLine == 0;
    firstLine = isFirst ? line : firstLine;
    couldEnd |=
        isFirst
            ? COMMANDS.contains(mark) || mark.equals("select")
            : depth == 0 && mark.equals("select");
    depth += mark.equals("(") ? 1 : mark.equals(")") ? -1 : 0;
    closer = "'\"`".contains(mark) || mark.startsWith("$") ? mark : "";
    lastWord = mark;
  }

  private void finish() {
    if (firstLine > 0) {
      tally.add(new LoggedStatement(statement.toString().strip(), firstLine, 1, Duration.ZERO));
    }
    statement.setLength(0);
    firstLine = 0;
    depth = 0;
    couldEnd = false;
    text.beginEntry(line);
  }
}
