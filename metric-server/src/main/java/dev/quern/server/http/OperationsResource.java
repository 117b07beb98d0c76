package dev.quern.server.http;

import dev.quern.materializer.BackgroundWork;
import dev.quern.materializer.MaterializationStatus;
import dev.quern.materializer.MaterializationStatuses;
import dev.quern.materializer.Replica;
import dev.quern.server.engine.WarehouseHealth;
import dev.quern.server.http.body.StatusBody;
import dev.quern.server.project.LiveProject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** The routes that show what the server is doing, and that control its background work. */
@Path("/api/v1")
public final class OperationsResource {
  private final LiveProject project;
  private final Replica replica;
  private final BackgroundWork background;
  private final MaterializationStatuses statuses;

  private final WarehouseHealth health;

  OperationsResource(
      LiveProject project,
      Replica replica,
      BackgroundWork background,
      MaterializationStatuses statuses,
      WarehouseHealth health) {
    this.health = health;
    this.project = project;
    this.replica = replica;
    this.background = background;
    this.statuses = statuses;
  }

  /** Declared and automatic materializations, built or not. */
  public record MaterializationList(List<MaterializationStatus> materializations) {}

  @GET
  @Path("/status")
  @Operation(summary = "Show the state of the warehouse, the project's files and background work")
  public StatusBody status() {
    return StatusBody.of(project, health.check(), background, replica);
  }

  @POST
  @Path("/pause")
  @Operation(summary = "Start no more background work")
  public StatusBody pause() {
    background.pause();
    return status();
  }

  @POST
  @Path("/resume")
  @Operation(summary = "Go on with background work")
  public StatusBody resume() {
    background.resume();
    return status();
  }

  @GET
  @Path("/materializations")
  @Operation(summary = "List the materializations")
  public MaterializationList materializations() {
    project.awaitFirstLoad();
    return new MaterializationList(statuses.all());
  }
}
