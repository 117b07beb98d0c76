package dev.quern.server.boot;

import dev.quern.server.http.guard.Loopback;
import dev.quern.server.metrics.StatementLog;
import java.nio.file.Path;

/**
 * Says which project folder to serve, and where.
 *
 * @param allowsAnonymous whether a project without sign-in may be served beyond this machine
 * @param logsJson whether the log has one JSON object on each line, in place of lines for people
 */
public record ServeOptions(
    Path dir,
    String host,
    int httpPort,
    int pgPort,
    boolean allowsAnonymous,
    boolean logsJson,
    StatementLog.Scope loggedQueries) {

  /** Returns whether only this machine can connect. */
  boolean isLoopback() {
    return Loopback.isNamedBy(host);
  }
}
