package dev.quern.migration.querylog;

import java.time.Duration;

/**
 * A statement, and how often and for how long in all it ran.
 *
 * @param line where the log first has it
 */
public record LoggedStatement(String sql, long line, long calls, Duration time) {
  LoggedStatement plus(LoggedStatement other) {
    return new LoggedStatement(sql, line, calls + other.calls, time.plus(other.time));
  }
}
