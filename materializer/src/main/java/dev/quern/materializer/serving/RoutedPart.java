package dev.quern.materializer.serving;

import static java.util.stream.Collectors.joining;

import dev.quern.materializer.serving.freshness.AgeLimit;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.routing.Route;
import dev.quern.rewriter.routing.ServedRoute;
import dev.quern.rewriter.routing.Tier;
import dev.quern.rewriter.view.MetricQuery;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One routed aggregation, with the version of each source that its rows reflect.
 *
 * @param storedTable null if it reads only the sources
 * @param onSources what it computes from the sources, or from their change; null if nothing
 * @param unversioned its sources that are known to have no version
 */
record RoutedPart(
    Route route,
    @Nullable String storedTable,
    @Nullable MetricQuery onSources,
    Map<TableName, String> versions,
    Set<TableName> unversioned,
    Instant asOf) {

  boolean readsSources() {
    return onSources != null;
  }

  boolean isCacheable() {
    return unversioned.isEmpty() || AgeLimit.isStated(route.query().view());
  }

  ServedRoute served(Tier tier, Instant readAsOf) {
    return new ServedRoute(
        route, readAsOf, unversioned.isEmpty() || !isCacheable() ? null : note(), tier);
  }

  private String note() {
    return "%s has no version, so changes since as_of go unnoticed in a stored answer, as %s allows"
        .formatted(
            unversioned.stream().map(TableName::toString).sorted().collect(joining(", ")),
            !readsSources() && AgeLimit.isRelaxed(route.query().view())
                ? "mode: relaxed"
                : "max_staleness");
  }
}
