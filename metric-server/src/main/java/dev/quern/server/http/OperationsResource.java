package dev.quern.server.http;

import dev.quern.materializer.MaterializationStatus;
import dev.quern.materializer.Materializer;
import dev.quern.server.engine.WarehouseHealth;
import dev.quern.server.http.body.AdvisorBody;
import dev.quern.server.http.body.StatusBody;
import dev.quern.server.http.guard.OnLeader;
import dev.quern.server.project.LiveProject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** What the server is doing now, and the controls of its background work. */
@Path("/api/v1")
public final class OperationsResource {
  private final LiveProject project;
  private final Materializer materializer;
  private final WarehouseHealth health;

  OperationsResource(LiveProject project, Materializer materializer, WarehouseHealth health) {
    this.health = health;
    this.project = project;
    this.materializer = materializer;
  }

  /** Declared and automatic materializations, built or not. */
  public record MaterializationList(List<MaterializationStatus> materializations) {}

  @GET
  @Path("/status")
  @Operation(summary = "Show the state of the warehouse, the project's files and background work")
  public StatusBody status() {
    return StatusBody.of(project, health.check(), materializer);
  }

  @POST
  @Path("/pause")
  @Operation(summary = "Start no more background work")
  public StatusBody pause() {
    materializer.pause();
    return status();
  }

  @POST
  @Path("/resume")
  @Operation(summary = "Go on with background work")
  public StatusBody resume() {
    materializer.resume();
    return status();
  }

  @GET
  @Path("/materializations")
  @Operation(summary = "List the materializations")
  public MaterializationList materializations() {
    project.inspectLoaded();
    return new MaterializationList(materializer.materializations());
  }

  @POST
  @Path("/advisor/run")
  @Operation(summary = "Run the advisor, and wait for what it builds")
  @OnLeader
  public AdvisorBody advise() {
    project.requireViews();
    return AdvisorBody.of(materializer.advise());
  }
}
