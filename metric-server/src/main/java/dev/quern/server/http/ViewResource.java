package dev.quern.server.http;

import static java.util.Objects.requireNonNullElse;

import dev.quern.history.auditlog.AuditLog;
import dev.quern.history.auditlog.ServedVersion;
import dev.quern.materializer.refresh.RefreshService;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.verification.Verdict;
import dev.quern.model.access.Identity;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.view.MetricView;
import dev.quern.server.console.Lineage;
import dev.quern.server.http.body.RefreshBody;
import dev.quern.server.http.body.VersionBody;
import dev.quern.server.http.body.ViewBody;
import dev.quern.server.http.format.ErrorResponses;
import dev.quern.server.http.format.JsonBody;
import dev.quern.server.http.guard.Allowed;
import dev.quern.server.http.guard.CurrentRequester;
import dev.quern.server.http.guard.OnLeader;
import dev.quern.server.project.LiveProject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import java.util.Comparator;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

/** The routes that describe, refresh and verify views. */
@Path("/api/v1/views")
public final class ViewResource {
  private final LiveProject project;
  private final AuditLog auditLog;
  private final RefreshService refresh;
  private final CurrentRequester requester;

  ViewResource(
      LiveProject project, AuditLog auditLog, RefreshService refresh, CurrentRequester requester) {
    this.requester = requester;
    this.project = project;
    this.auditLog = auditLog;
    this.refresh = refresh;
  }

  /** The views that can be queried, by name. */
  public record ViewList(List<ViewBody> views) {}

  /** The versions of a view, the latest first. */
  public record VersionList(List<VersionBody> versions) {}

  /** How to refresh; {@code auto} if absent. */
  public record RefreshOptions(@Nullable RefreshRequest mode) implements JsonBody {}

  /** One verdict for each materialization of the view. */
  public record Verdicts(List<Verdict> materializations) {}

  /** One run for each materialization of the view. */
  public record Runs(List<RefreshBody> runs) {}

  @GET
  @Operation(summary = "List the views with their dimensions and measures")
  @Allowed(Allowed.VIEWERS)
  public ViewList views() {
    return new ViewList(
        project.listViews().seenBy(requester.get().viewer()).all().stream()
            .sorted(Comparator.comparing(MetricView::name, String.CASE_INSENSITIVE_ORDER))
            .map(ViewBody::of)
            .toList());
  }

  @GET
  @Path("/{name}")
  @Operation(summary = "Describe one view")
  @Allowed(Allowed.VIEWERS)
  public ViewBody view(@PathParam("name") String name) {
    Identity viewer = requester.get().viewer();
    return ViewBody.of(ErrorResponses.namedInPath(() -> project.view(name, viewer)));
  }

  @GET
  @Path("/{name}/lineage")
  @Operation(summary = "Show the tables and source columns behind a view's columns")
  @Allowed(Allowed.VIEWERS)
  public Lineage lineage(@PathParam("name") String name) {
    Identity viewer = requester.get().viewer();
    MetricView view = ErrorResponses.namedInPath(() -> project.view(name, viewer));
    return Lineage.of(view, project.listViews().seenBy(viewer), viewer);
  }

  @GET
  @Path("/{name}/versions")
  @Operation(summary = "List the versions of a view's definition that have been served")
  public VersionList versions(@PathParam("name") String name) {
    project.inspect();
    List<ServedVersion> versions = auditLog.versions().of(name);
    if (versions.isEmpty()) {
      // This fails with the reason why there are none.
      ErrorResponses.namedInPath(() -> project.view(name));
    }
    return new VersionList(versions.stream().map(VersionBody::of).toList());
  }

  @POST
  @Path("/{name}/refresh")
  @Operation(summary = "Refresh the materializations of a view, and wait for them")
  @Allowed(Identity.REFRESHER)
  @OnLeader
  public Runs refresh(@PathParam("name") String name, @Nullable RefreshOptions options) {
    RefreshRequest mode =
        requireNonNullElse(options == null ? null : options.mode(), RefreshRequest.AUTO);
    List<RefreshRun> runs = refresh.refresh(withStars(name), mode);
    // A scheduler that only looks at the status code must see a failure.
    for (RefreshRun run : runs) {
      RefreshRun.Failure failure = run.failure();
      if (failure != null) {
        throw new QuernException(
            failure.code(),
            "could not refresh '%s'%s: %s"
                .formatted(
                    run.materialization(),
                    run.view().equalsIgnoreCase(name) ? "" : " of view " + run.view(),
                    failure.message()));
      }
    }
    return new Runs(runs.stream().map(RefreshBody::of).toList());
  }

  @POST
  @Path("/{name}/verify")
  @Operation(summary = "Compare the materializations of a view with their source")
  @OnLeader
  public Verdicts verify(@PathParam("name") String name) {
    return new Verdicts(refresh.verify(withStars(name)));
  }

  /** Returns the name once it is that of a loaded view, or of a model's part. */
  private String withStars(String name) {
    ErrorResponses.namedInPath(() -> project.withViews(views -> views.starsOf(name)));
    return name;
  }
}
