package dev.quern.migration.querylog;

import dev.quern.history.Demand;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Reads a log that has a row for each run of a statement, or for all its runs. */
final class CsvLog {
  private static final Set<String> EMPTY = Set.of("", "null", "\\n", "na", "n/a", "nan", "-");

  /** Matches the totals and row counts that spreadsheets and SQL clients add to an export. */
  private static final Pattern SUMMARY =
      Pattern.compile(
          "[(*=\\d ]*((grand|overall|sub)[ -]?)?(totals?|totale|totaal|sum|summe|gesamt\\p{L}*|average|avg|mean|all|rows?)\\b[^;]{0,30}");

  private final CsvHeader header;
  private final StatementCounter counter;
  private final int text;
  private final int calls;
  private final int state;
  private final int start;
  private final int end;
  private final Optional<CsvHeader.Timing> timing;

  CsvLog(CsvHeader header, StatementCounter counter) {
    this.header = header;
    this.counter = counter;
    this.text = header.text();
    this.calls = header.calls();
    this.state = header.state();
    this.start = header.start();
    this.end = header.end();
    this.timing = header.timing();
  }

  void read(BoundedLogReader log) throws IOException {
    var lines = new BufferedReader(log);
    int skipped = header.linesAbove() + 1;
    for (int i = 0; i < skipped; i++) {
      lines.readLine();
    }
    CSVParser parser =
        CSVFormat.RFC4180
            .builder()
            .setDelimiter(header.delimiter())
            .setIgnoreSurroundingSpaces(true)
            .get()
            .parse(lines);
    long line = skipped + 1L;
    try {
      for (CSVRecord row : parser) {
        if (!isLayout(row)) {
          add(row, line);
        }
        line = skipped + parser.getCurrentLineNumber() + 1;
        log.beginEntry(line);
      }
    } catch (UncheckedIOException failure) {
      if (failure.getCause() instanceof CSVException) {
        throw BoundedLogReader.fault(line, "starts a row whose double quotes do not pair up");
      }
      throw failure.getCause();
    }
  }

  /** Returns whether a row is a total, a rule, a row count, a repeated header or empty. */
  private boolean isLayout(CSVRecord row) {
    if (row.size() <= text) {
      return row.stream().allMatch(CsvLog::isNoStatement);
    }
    return isNoStatement(row.get(text)) || header.namesText(row.get(text));
  }

  private static boolean isNoStatement(String cell) {
    String words = cell.strip().toLowerCase(Locale.ROOT);
    return EMPTY.contains(words)
        || words.codePoints().noneMatch(Character::isLetter)
        || SUMMARY.matcher(words).matches();
  }

  private void add(CSVRecord row, long line) {
    if (row.size() <= text
        || row.stream().skip(header.names().size()).anyMatch(cell -> !cell.isBlank())) {
      String whole = String.join(String.valueOf(header.delimiter()), row);
      counter.skip(
          "the row's fields do not fit the header",
          new LoggedStatement(whole, line, 1, Duration.ZERO));
      return;
    }
    long count = cell(row, calls, line, "a count", CsvValues::count).orElse(1L);
    Duration time = Duration.of(Math.round(1e3 * millis(row, count, line)), ChronoUnit.MICROS);
    var run = new LoggedStatement(row.get(text), line, count, time);
    if (count == 0) {
      return;
    }
    if (cell(row, state, line, "text", word -> word.matches("(?i)fail.*|cancel.*|error"))
            .orElse(false)
        && run.time().compareTo(Demand.LONG_ATTEMPT) < 0) {
      counter.skip("failed in the warehouse", run);
    } else {
      counter.add(run);
    }
  }

  private double millis(CSVRecord row, long count, long line) {
    if (timing.isPresent()) {
      CsvHeader.Timing from = timing.get();
      Function<String, Double> millis =
          cell -> CsvValues.millis(cell, from.unit(), header.delimiter());
      return cell(row, from.column(), line, "a duration", millis).orElse(0.0)
          * (from.isMean() ? count : 1);
    }
    String time = "a time such as 2025-01-31 14:00:00";
    var ended = cell(row, end, line, time, CsvValues::time);
    var started = ended.flatMap(any -> cell(row, start, line, time, CsvValues::time));
    return started.isEmpty()
        ? 0
        : (double) Math.max(0, Duration.between(started.get(), ended.orElseThrow()).toMillis());
  }

  private <T> Optional<T> cell(
      CSVRecord row, int column, long line, String wanted, Function<String, T> reading) {
    String cell = column < 0 || column >= row.size() ? "" : row.get(column).strip();
    try {
      return EMPTY.contains(cell.toLowerCase(Locale.ROOT))
          ? Optional.empty()
          : Optional.of(reading.apply(cell));
    } catch (NumberFormatException | DateTimeException | ArithmeticException unreadable) {
      throw BoundedLogReader.fault(
          line,
          "has '%.40s' in column %s, which is not %s"
              .formatted(cell, header.names().get(column), wanted));
    }
  }
}
