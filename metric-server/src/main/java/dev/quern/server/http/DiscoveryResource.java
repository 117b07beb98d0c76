package dev.quern.server.http;

import dev.quern.model.access.Identity;
import dev.quern.model.yaml.ViewSchema;
import dev.quern.server.http.guard.Allowed;
import dev.quern.server.http.guard.CurrentRequester;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** The routes by which a client learns who it is taken for, and how else to use this server. */
@Path("/api/v1")
@Allowed(Allowed.VIEWERS)
public final class DiscoveryResource {
  private final CurrentRequester requester;
  private final Endpoints endpoints;

  DiscoveryResource(CurrentRequester requester, Endpoints endpoints) {
    this.requester = requester;
    this.endpoints = endpoints;
  }

  /** The viewer, as policies see them. */
  public record Me(String name, List<String> roles) {}

  /** The port of the PostgreSQL protocol. */
  public record Endpoints(int pgPort) {}

  @GET
  @Path("/me")
  @Operation(summary = "Get the viewer's name and roles")
  public Me me() {
    Identity viewer = requester.get().viewer();
    return new Me(viewer.name(), viewer.roles().stream().sorted().toList());
  }

  @GET
  @Path("/endpoints")
  @Operation(summary = "Get the port of the PostgreSQL protocol")
  public Endpoints endpoints() {
    return endpoints;
  }

  @GET
  @Path("/schema/metric-view.json")
  @Produces(MediaType.APPLICATION_JSON)
  @Operation(summary = "Get the JSON Schema of a metric view's file")
  public String metricView() throws IOException {
    return ViewSchema.json();
  }
}
