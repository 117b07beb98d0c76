package dev.quern.server.http;

import dev.quern.history.auditlog.AuditFilter;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.history.auditlog.AuditLog;
import dev.quern.server.http.body.AuditBody;
import dev.quern.server.http.format.UrlParameters;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

/** The route that lists the audit log. */
@Path("/api/v1")
public final class AuditResource {
  private final AuditLog auditLog;

  AuditResource(AuditLog auditLog) {
    this.auditLog = auditLog;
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
      @QueryParam("limit") @DefaultValue("100") String limit) {
    return AuditBody.of(
        auditLog.page(
            new AuditFilter(
                UrlParameters.choice("kind", kind, AuditKind.class),
                user,
                view,
                UrlParameters.time("since", since),
                UrlParameters.time("until", until),
                UrlParameters.id("before", before),
                UrlParameters.id("after", after),
                UrlParameters.limit(limit),
                queryId)));
  }
}
