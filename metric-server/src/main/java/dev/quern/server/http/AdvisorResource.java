package dev.quern.server.http;

import dev.quern.materializer.advisor.AdvisorService;
import dev.quern.materializer.advisor.overrides.OverrideAction;
import dev.quern.materializer.advisor.overrides.Veto;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.server.http.body.DecisionBody;
import dev.quern.server.http.format.ErrorResponses;
import dev.quern.server.http.format.JsonBody;
import dev.quern.server.http.guard.OnLeader;
import dev.quern.server.project.LiveProject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

/** The routes by which an operator overrules the advisor. */
@Path("/api/v1")
public final class AdvisorResource {
  private final LiveProject project;
  private final AdvisorService advisor;

  AdvisorResource(LiveProject project, AdvisorService advisor) {
    this.project = project;
    this.advisor = advisor;
  }

  /** Which view is meant, where several have a rollup of the name. */
  public record Target(@Nullable String view) implements JsonBody {}

  /** A grain that is not built. After a drop, the veto lasts only {@code until} a time. */
  public record VetoBody(
      String name, String view, List<String> dimensions, Instant since, @Nullable Instant until) {}

  /** The vetoes, oldest first. */
  public record VetoList(List<VetoBody> vetoes) {}

  @POST
  @Path("/materializations/{name}/{order:pin|unpin|drop|veto|unveto}")
  @Operation(summary = "Pin, unpin, drop, veto or unveto one of the advisor's rollups")
  @OnLeader
  public DecisionBody order(
      @PathParam("name") String name, @PathParam("order") String order, @Nullable Target target) {
    project.awaitFirstLoad();
    OverrideAction known = OverrideAction.valueOf(order.toUpperCase(Locale.ROOT));
    String view = target == null ? null : target.view();
    return DecisionBody.of(ErrorResponses.namedInPath(() -> advisor.override(known, name, view)));
  }

  @GET
  @Path("/advisor/vetoes")
  @Operation(summary = "List the rollups that the advisor may not build")
  public VetoList vetoes() {
    return new VetoList(advisor.overrides().vetoes().stream().map(this::describe).toList());
  }

  private VetoBody describe(Veto veto) {
    List<String> dimensions =
        project
            .inspect()
            .views()
            .find(veto.key().view())
            .flatMap(view -> Rollup.of(view, veto.spec()))
            .map(Rollup::dimensionNames)
            .orElse(List.of());
    return new VetoBody(
        veto.key().name(), veto.key().view(), dimensions, veto.since(), veto.until());
  }
}
