package dev.quern.migration.querylog;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.sql.scan.LogSplitter;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The queries of a log, each with all its runs.
 *
 * @param format says to the user how the log was read
 */
record QueryLog(String format, List<LoggedStatement> queries) {
  // These only tell what kind of file it is, before anything is read as SQL.
  private static final Pattern SQL = Pattern.compile("(?i)\\s*(\\(|--|/\\*|[a-z]+(\\s|\\(|;|$)).*");
  private static final Pattern FIELD_OF_SQL =
      Pattern.compile("(?i)(^\\s*\"|[,\t|]\\s*\"?|;\")(select|with)\\s");

  /** Reads CSV or plain SQL. Statements that are not queries go to {@code unmatched}. */
  static QueryLog read(InputStream bytes, UnmatchedStatements unmatched) throws IOException {
    var counter = new StatementCounter(unmatched);
    BoundedLogReader text = BoundedLogReader.open(bytes);
    List<String> start = text.peek();
    Optional<CsvHeader> header = CsvHeader.find(start);
    if (header.isPresent()) {
      new CsvLog(header.get(), counter).read(text);
    } else {
      requireSql(start.stream().filter(line -> !line.isBlank()).limit(2).toList());
      LogSplitter.split(
          new BufferedReader(text),
          entry -> {
            counter.add(new LoggedStatement(entry.sql(), entry.line(), 1, Duration.ZERO));
            text.beginEntry(entry.endLine());
          });
    }
    return new QueryLog(
        header.map(CsvHeader::describe).orElse("SQL statements"), counter.statements());
  }

  private static void requireSql(List<String> start) {
    if (start.isEmpty()) {
      throw new QuernException(ErrorCode.INVALID_REQUEST, "the log is empty");
    }
    if (!SQL.matcher(start.get(0)).matches()
        || start.stream()
            .anyMatch(line -> FIELD_OF_SQL.matcher(line).find() && !SQL.matcher(line).matches())) {
      throw new QuernException(
          ErrorCode.INVALID_REQUEST,
          "the log is neither SQL statements nor CSV with a header that names a column query, query_text, sql or statement");
    }
  }
}
