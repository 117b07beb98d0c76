package dev.quern.migration.querylog;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The header of a CSV log. It finds each column under the names that warehouses give it. */
record CsvHeader(int linesAbove, char delimiter, List<String> names) {
  private static final int MOST_TITLE_LINES = 20;
  private static final Pattern SQL = Pattern.compile("(?i)\\s*(\\(|--|/\\*|(select|with)\\b).*");
  private static final List<String> TEXT =
      columns(
          """
          query query_text querytext sql sql_text statement statement_text query_sql
          metadata_query query_string text""");

  /** Lists the best first. Except for the means, each covers all of a row's calls together. */
  private static final List<String> DURATION =
      columns(
          """
          total_exec_time total_time mean_exec_time mean_time avg_exec_time avg_time
          total_duration mean_duration avg_duration duration query_duration total_elapsed_time
          elapsed_time elapsed wall_time statistics_wall_time execution_time exec_time
          query_time run_time runtime latency time""");

  /**
   * The column of durations.
   *
   * @param unit the milliseconds in one unit, for values that do not name theirs
   */
  record Timing(int column, double unit, boolean isMean) {}

  /** Finds the line that names a column of statements, unless SQL comes before it. */
  static Optional<CsvHeader> find(List<String> lines) {
    for (int i = 0; i < Math.min(lines.size(), MOST_TITLE_LINES); i++) {
      if (SQL.matcher(lines.get(i)).matches()) {
        break;
      }
      for (char delimiter : ",;\t|".toCharArray()) {
        Stream<String> names = Splitter.on(delimiter).splitToStream(lines.get(i));
        var header = new CsvHeader(i, delimiter, names.map(CsvHeader::plain).toList());
        if (header.text() >= 0) {
          return Optional.of(header);
        }
      }
    }
    return Optional.empty();
  }

  /** Turns {@code "Wall Time (ms)"} and {@code wallTimeMs} into {@code wall_time_ms}. */
  private static String plain(String name) {
    return name.replaceAll("(?<=[a-z])(?=[A-Z])", "_")
        .toLowerCase(Locale.ROOT)
        .replaceAll("[^\\p{L}\\d]+", "_")
        .replaceAll("^_|_$", "");
  }

  int text() {
    return first(TEXT);
  }

  /** Returns whether a cell repeats the heading of the statements, as in concatenated exports. */
  boolean namesText(String cell) {
    String heading = names.get(text());
    return cell.length() < 2 * heading.length() && plain(cell).equals(heading);
  }

  int calls() {
    return first(columns("calls count executions execution_count query_count runs"));
  }

  int state() {
    return first(columns("state query_state execution_status status"));
  }

  int start() {
    return first(columns("started execution_start_time start_time started_at created create_time"));
  }

  int end() {
    return first(columns("end end_time ended ended_at finished finished_at"));
  }

  Optional<Timing> timing() {
    for (String known : DURATION) {
      for (int column = 0; column < names.size(); column++) {
        String name = names.get(column);
        Optional<Double> unit =
            name.equals(known) && !known.equals("time")
                ? Optional.of(1.0)
                : name.startsWith(known + "_")
                    ? CsvValues.unit(name.substring(name.lastIndexOf('_') + 1))
                    : Optional.empty();
        if (unit.isPresent()) {
          return Optional.of(new Timing(column, unit.get(), known.matches("(mean|avg)_.*")));
        }
      }
    }
    return Optional.empty();
  }

  /** Says where durations are read, since a unit that was assumed may be wrong. */
  String describe() {
    Optional<String> column = timing().map(timing -> names.get(timing.column()));
    if (column.isPresent()) {
      return "CSV, with durations in column "
          + column.get()
          + (DURATION.contains(column.get()) ? ", as milliseconds unless they name a unit" : "");
    }
    return start() >= 0 && end() >= 0
        ? "CSV, with durations from column " + names.get(start()) + " to " + names.get(end())
        : "CSV, with no durations";
  }

  private int first(List<String> known) {
    return known.stream()
        .mapToInt(names::indexOf)
        .filter(column -> column >= 0)
        .findFirst()
        .orElse(-1);
  }

  private static List<String> columns(String names) {
    return Splitter.on(CharMatcher.whitespace()).splitToList(names);
  }
}
