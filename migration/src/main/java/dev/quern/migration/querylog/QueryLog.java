package dev.quern.migration.querylog;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The queries of a log, each with all its runs.
 *
 * @param format how it was read, in words
 */
record QueryLog(String format, List<LoggedStatement> queries) {
  private static final Pattern SQL = Pattern.compile("(?i)\\s*(\\(|--|/\\*|[a-z]+(\\s|\\(|;|$)).*");
  private static final Pattern FIELD_OF_SQL =
      Pattern.compile("(?i)(^\\s*\"|[,\t|]\\s*\"?|;\")(select|with)\\s");

  /** What is no query goes to {@code unmatched}. */
  static QueryLog read(InputStream bytes, UnmatchedStatements unmatched) throws IOException {
    var tally = new StatementCounter(unmatched);
    LogText text = LogText.of(bytes);
    List<String> start = text.peek();
    Optional<CsvHeader> header = CsvHeader.among(start);
    if (header.isPresent()) {
      new CsvLog(header.get(), tally).read(text);
    } else {
      requireSql(start.stream().filter(line -> !line.isBlank()).limit(2).toList());
      SqlLog.read(text, tally);
    }
    return new QueryLog(
        header.map(CsvHeader::describe).orElse("SQL statements"), tally.statements());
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
