package dev.quern.server.http;

import dev.quern.model.access.Identity;
import dev.quern.server.http.guard.Allowed;
import dev.quern.server.http.guard.CurrentRequester;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** Tells a client whom the server takes it for. */
@Path("/api/v1/me")
@Allowed(Allowed.VIEWERS)
public final class IdentityResource {
  private final CurrentRequester requester;

  IdentityResource(CurrentRequester requester) {
    this.requester = requester;
  }

  /** The viewer, as policies see them. */
  public record Me(String name, List<String> roles) {}

  @GET
  @Operation(summary = "Get the viewer's name and roles")
  public Me me() {
    Identity viewer = requester.get().viewer();
    return new Me(viewer.name(), viewer.roles().stream().sorted().toList());
  }
}
