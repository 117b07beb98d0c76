package dev.quern.server.http;

import dev.quern.model.yaml.ViewSchema;
import dev.quern.server.http.guard.Allowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** The route that gives editors the schema with which to complete and check a project's files. */
@Path("/api/v1/schema")
@Allowed(Allowed.VIEWERS)
public final class SchemaResource {
  @GET
  @Path("/metric-view.json")
  @Produces(MediaType.APPLICATION_JSON)
  @Operation(summary = "Get the JSON Schema of a metric view's file")
  public String metricView() throws IOException {
    return ViewSchema.json();
  }
}
