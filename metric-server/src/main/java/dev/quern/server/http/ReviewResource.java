package dev.quern.server.http;

import static dev.quern.model.error.QuernException.invalidRequest;
import static java.util.Objects.requireNonNullElse;

import dev.quern.migration.comparison.TableCheck;
import dev.quern.migration.comparison.TableVerifier;
import dev.quern.migration.impact.Impact;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.http.format.JsonBody;
import dev.quern.server.http.format.JsonValues;
import dev.quern.server.http.guard.CurrentRequester;
import dev.quern.server.migration.ImpactCheck;
import dev.quern.server.project.LiveProject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

/** The routes that check a change before it goes live. They change nothing. */
@Path("/api/v1")
public final class ReviewResource {
  private static final double TOLERANCE = 1e-10;
  private static final int DAYS = 30;
  private static final int SAMPLE = 10;
  private static final int LARGEST_SAMPLE = 1000;

  private final LiveProject project;
  private final TableCheck tables;
  private final ImpactCheck impact;
  private final CurrentRequester requester;

  ReviewResource(
      LiveProject project, TableCheck tables, ImpactCheck impact, CurrentRequester requester) {
    this.project = project;
    this.tables = tables;
    this.impact = impact;
    this.requester = requester;
  }

  /** A view, the table to compare it with, and how. */
  public record Comparison(
      @Nullable String view,
      @Nullable String table,
      @Nullable String query,
      @Nullable Map<String, String> map,
      @Nullable List<String> ignore,
      @Nullable String where,
      @Nullable Double tolerance,
      @Nullable Boolean allowRounding,
      @Nullable Integer sample)
      implements JsonBody {}

  @POST
  @Path("/compare")
  @Operation(summary = "Compare a view, or a query of it, with a table")
  public TableCheck.Result compare(Comparison body) {
    double tolerance = requireNonNullElse(body.tolerance(), TOLERANCE);
    int sample = requireNonNullElse(body.sample(), SAMPLE);
    require(tolerance >= 0 && tolerance < 1, "'tolerance' must be at least 0 and below 1");
    require(
        sample >= 0 && sample <= LARGEST_SAMPLE, "'sample' must be from 0 to " + LARGEST_SAMPLE);
    Map<String, String> map = requireNonNullElse(body.map(), Map.of());
    List<String> ignore = requireNonNullElse(body.ignore(), List.of());
    require(
        Stream.concat(map.values().stream(), ignore.stream()).allMatch(Objects::nonNull),
        "'map' and 'ignore' take names, not null");
    project.requireViews();
    return tables.run(
        new TableCheck.Request(
            JsonValues.required(body.view(), "view"),
            JsonValues.required(body.table(), "table"),
            body.query(),
            map,
            ignore,
            requireNonNullElse(body.where(), "").strip(),
            new TableVerifier.Rules(
                tolerance, requireNonNullElse(body.allowRounding(), false), sample)),
        requester.get().viewer());
  }

  /** The text of every view, by its file's path, and how many days of queries to check. */
  public record Edits(
      @Nullable Map<String, String> files,
      @Nullable Map<String, String> variables,
      @Nullable String timezone,
      @Nullable Integer days)
      implements JsonBody {}

  @POST
  @Path("/plan")
  @Operation(summary = "Say what serving edited definitions would change, rebuild and break")
  public Impact plan(Edits body) {
    Map<String, String> files = JsonValues.required(body.files(), "files");
    int days = requireNonNullElse(body.days(), DAYS);
    String zone = body.timezone();
    require(files.values().stream().allMatch(Objects::nonNull), "'files' takes texts, not null");
    Map<String, String> variables = requireNonNullElse(body.variables(), Map.of());
    require(
        variables.values().stream().allMatch(Objects::nonNull),
        "'variables' takes texts, not null");
    require(days > 0, "'days' must be at least 1");
    try {
      return impact.run(files, variables, zone == null ? null : ZoneId.of(zone), days);
    } catch (DateTimeException unknown) {
      throw new QuernException(
          ErrorCode.INVALID_REQUEST, "'" + zone + "' is not a time zone", unknown);
    }
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw invalidRequest(otherwise);
    }
  }
}
