package dev.quern.server.http;

import dev.quern.server.http.guard.Allowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** The route that tells where else this server listens. */
@Path("/api/v1/endpoints")
@Allowed(Allowed.VIEWERS)
public final class EndpointResource {
  private final Endpoints endpoints;

  EndpointResource(Endpoints endpoints) {
    this.endpoints = endpoints;
  }

  /** The port of the PostgreSQL protocol. */
  public record Endpoints(int pgPort) {}

  @GET
  @Operation(summary = "Get the port of the PostgreSQL protocol")
  public Endpoints endpoints() {
    return endpoints;
  }
}
