package dev.quern.server.http.body;

import dev.quern.history.auditlog.ServedVersion;
import dev.quern.model.view.DefinitionVersion;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A version of a view's definition.
 *
 * @param builtOn the first of the {@code bases}
 * @param bases the view that it is built on, or those that it combines
 */
public record VersionBody(
    String version,
    Instant firstServedAt,
    Instant lastServedAt,
    boolean serving,
    DefinitionVersion.@Nullable Base builtOn,
    List<DefinitionVersion.Base> bases,
    String text) {
  public static VersionBody of(ServedVersion served) {
    DefinitionVersion version = served.version();
    return new VersionBody(
        version.id(),
        served.firstServed(),
        served.lastServed(),
        served.isServing(),
        version.bases().stream().findFirst().orElse(null),
        version.bases(),
        version.text());
  }
}
