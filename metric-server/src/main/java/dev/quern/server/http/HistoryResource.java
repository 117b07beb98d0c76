package dev.quern.server.http;

import dev.quern.history.QueryHistory;
import dev.quern.history.auditlog.AuditFilter;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.materializer.refresh.RefreshService;
import dev.quern.server.http.body.AuditBody;
import dev.quern.server.http.body.OverviewBody;
import dev.quern.server.http.body.PastQueryBody;
import dev.quern.server.http.body.RefreshBody;
import dev.quern.server.http.body.UsageBody;
import dev.quern.server.http.format.UrlParameters;
import dev.quern.server.http.guard.Allowed;
import dev.quern.server.http.guard.CurrentRequester;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

/** The routes that list past queries, refreshes and audit entries, and what the work cost. */
@Path("/api/v1")
public final class HistoryResource {
  private static final String DEFAULT_LIMIT = "100";

  private final QueryHistory history;
  private final RefreshService refresh;

  private final CurrentRequester requester;

  HistoryResource(QueryHistory history, RefreshService refresh, CurrentRequester requester) {

    this.requester = requester;
    this.history = history;
    this.refresh = refresh;
  }

  /** Statements, newest first. */
  public record QueryList(List<PastQueryBody> queries) {}

  /** Refresh runs, newest first. */
  public record RefreshList(List<RefreshBody> refreshes) {}

  @GET
  @Path("/history")
  @Operation(summary = "List the latest queries: everyone's for an admin, else the viewer's own")
  @Allowed(Allowed.VIEWERS)
  public QueryList history(@QueryParam("limit") @DefaultValue(DEFAULT_LIMIT) String limit) {
    var latest = history.latest(UrlParameters.limit(limit), requester.get().viewer());
    return new QueryList(latest.stream().map(PastQueryBody::of).toList());
  }

  @GET
  @Path("/overview")
  @Operation(summary = "Sum up the latest queries: hits, latency by route and the dearest misses")
  public OverviewBody overview(@QueryParam("limit") @DefaultValue("2000") String limit) {
    return OverviewBody.of(history.latest(UrlParameters.limit(limit)));
  }

  @GET
  @Path("/refreshes")
  @Operation(summary = "List the latest refresh runs")
  public RefreshList refreshes(@QueryParam("limit") @DefaultValue(DEFAULT_LIMIT) String limit) {
    return new RefreshList(
        refresh.latestRuns(UrlParameters.limit(limit)).stream().map(RefreshBody::of).toList());
  }

  @GET
  @Path("/usage")
  @Operation(summary = "Show queries, costs and savings by view, measure and materialization")
  public UsageBody usage() {
    return UsageBody.of(history.usage());
  }

  @GET
  @Path("/audit")
  @Operation(summary = "List audit entries: the newest first, or with 'after' the oldest")
  public AuditBody audit(
      @QueryParam("kind") @Nullable String kind,
      @QueryParam("user") @Nullable String user,
      @QueryParam("view") @Nullable String view,
      @QueryParam("query_id") @Nullable String queryId,
      @QueryParam("since") @Nullable String since,
      @QueryParam("until") @Nullable String until,
      @QueryParam("before") @Nullable String before,
      @QueryParam("after") @Nullable String after,
      @QueryParam("limit") @DefaultValue(DEFAULT_LIMIT) String limit) {
    var filter =
        new AuditFilter(
            UrlParameters.choice("kind", kind, AuditKind.class),
            user,
            view,
            UrlParameters.time("since", since),
            UrlParameters.time("until", until),
            UrlParameters.id("before", before),
            UrlParameters.id("after", after),
            UrlParameters.limit(limit),
            queryId);
    return AuditBody.of(history.auditLog().page(filter));
  }
}
