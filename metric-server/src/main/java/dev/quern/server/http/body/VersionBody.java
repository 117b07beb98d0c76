package dev.quern.server.http.body;

import dev.quern.history.auditlog.ServedVersion;
import dev.quern.model.view.DefinitionVersion;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A version of a view's definition. */
public record VersionBody(
    String version,
    Instant firstServedAt,
    Instant lastServedAt,
    boolean serving,
    DefinitionVersion.@Nullable Base builtOn,
    String text) {
  public static VersionBody of(ServedVersion served) {
    DefinitionVersion version = served.version();
    return new VersionBody(
        version.id(),
        served.firstServed(),
        served.lastServed(),
        served.isServing(),
        version.base(),
        version.text());
  }
}
