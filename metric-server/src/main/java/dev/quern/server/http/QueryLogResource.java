package dev.quern.server.http;

import dev.quern.materializer.advisor.AdvisorService;
import dev.quern.migration.querylog.LogReview;
import dev.quern.migration.querylog.StatementMatcher;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Catalog;
import dev.quern.rewriter.plan.Planner;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.http.body.LogReviewBody;
import dev.quern.server.project.LiveProject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.zip.ZipException;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** The routes that advise on a query log. The request's body is the log as it was exported. */
@Path("/api/v1")
public final class QueryLogResource {
  private final LiveProject project;
  private final AdvisorService advisor;
  private final Catalog warehouse;
  private final ProjectConfig config;

  QueryLogResource(
      LiveProject project, AdvisorService advisor, Catalog warehouse, ProjectConfig config) {
    this.warehouse = warehouse;
    this.project = project;
    this.advisor = advisor;
    this.config = config;
  }

  @POST
  @Path("/advisor/log")
  @Operation(summary = "Rank the shapes of a query log, and say which rollups would serve them")
  public LogReviewBody review(InputStream log) throws IOException {
    return read(log, false);
  }

  @POST
  @Path("/advisor/seed")
  @Operation(summary = "Review a query log, and add it to the demand that the advisor builds for")
  public LogReviewBody seed(InputStream log) throws IOException {
    return read(log, true);
  }

  private LogReviewBody read(InputStream log, boolean seed) throws IOException {
    try {
      project.requireViews();
      var matcher =
          new StatementMatcher(
              project.lastLoaded().views(),
              warehouse,
              config.warehouse().connector().nativeSql(),
              new Planner(config.limits().sql()),
              config.timezone(),
              Instant.now());
      return LogReviewBody.of(LogReview.of(log, seed, matcher, advisor));
    } catch (ZipException | EOFException broken) {
      throw new QuernException(ErrorCode.INVALID_REQUEST, "the log is a damaged gzip file", broken);
    } finally {
      // Many clients look for an answer only once they have sent it all.
      log.transferTo(OutputStream.nullOutputStream());
    }
  }
}
