package dev.quern.migration.querylog;

import java.time.Duration;

/**
 * A statement, with the number of its runs and their total time.
 *
 * @param line where it first occurs in the log
 */
public record LoggedStatement(String sql, long line, long calls, Duration time) {
  LoggedStatement plus(LoggedStatement other) {
    return new LoggedStatement(sql, line, calls + other.calls, time.plus(other.time));
  }
}
