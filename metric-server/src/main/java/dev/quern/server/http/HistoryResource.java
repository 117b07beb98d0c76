package dev.quern.server.http;

import dev.quern.history.QueryHistory;
import dev.quern.materializer.advisor.AdvisorService;
import dev.quern.materializer.refresh.RefreshService;
import dev.quern.server.http.body.DecisionBody;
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

/** The routes that list past queries, refreshes and decisions, and what they cost. */
@Path("/api/v1")
public final class HistoryResource {
  private static final String DEFAULT_LIMIT = "100";

  private final QueryHistory history;
  private final RefreshService refresh;
  private final AdvisorService advisor;
  private final CurrentRequester requester;

  HistoryResource(
      QueryHistory history,
      RefreshService refresh,
      AdvisorService advisor,
      CurrentRequester requester) {
    this.requester = requester;
    this.history = history;
    this.refresh = refresh;
    this.advisor = advisor;
  }

  /** Statements, newest first. */
  public record QueryList(List<PastQueryBody> queries) {}

  /** Decisions, newest first. */
  public record DecisionList(List<DecisionBody> decisions) {}

  /** Refresh runs, newest first. */
  public record RefreshList(List<RefreshBody> refreshes) {}

  @GET
  @Path("/history")
  @Operation(summary = "List the latest queries: everyone's for an admin, else the viewer's own")
  @Allowed(Allowed.VIEWERS)
  public QueryList history(@QueryParam("limit") @DefaultValue(DEFAULT_LIMIT) String limit) {
    return new QueryList(
        history.latest(UrlParameters.limit(limit), requester.get().viewer()).stream()
            .map(PastQueryBody::of)
            .toList());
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
  @Path("/advisor/decisions")
  @Operation(summary = "List the latest decisions of the advisor and of operators")
  public DecisionList decisions(@QueryParam("limit") @DefaultValue(DEFAULT_LIMIT) String limit) {
    return new DecisionList(
        advisor.decisions(UrlParameters.limit(limit)).stream().map(DecisionBody::of).toList());
  }

  @GET
  @Path("/usage")
  @Operation(summary = "Show queries, costs and savings by view, measure and materialization")
  public UsageBody usage() {
    return UsageBody.of(history.usage());
  }
}
