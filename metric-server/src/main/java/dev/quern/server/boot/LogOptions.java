package dev.quern.server.boot;

import dev.quern.server.metrics.StatementLog;

/** How the server's log is written, and which statements it tells of. */
public record LogOptions(Format format, StatementLog.Scope queries) {
  public static final LogOptions DEFAULT = new LogOptions(Format.TEXT, StatementLog.Scope.NONE);

  /** A log has either lines for people, or one JSON object on each line. */
  public enum Format {
    TEXT,
    JSON
  }
}
