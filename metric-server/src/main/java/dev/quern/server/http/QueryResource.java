package dev.quern.server.http;

import static dev.quern.server.http.format.JsonValues.required;
import static java.util.Objects.requireNonNullElse;

import dev.quern.bi.backend.HeapShare;
import dev.quern.model.access.Requester;
import dev.quern.model.error.Cancellation;
import dev.quern.rewriter.view.MetricView;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.http.body.AnswerBody;
import dev.quern.server.http.body.ExplanationBody;
import dev.quern.server.http.format.Csv;
import dev.quern.server.http.format.ErrorResponses;
import dev.quern.server.http.format.JsonBody;
import dev.quern.server.http.format.JsonValues;
import dev.quern.server.http.guard.Allowed;
import dev.quern.server.http.guard.CurrentRequester;
import dev.quern.server.http.guard.LoadGuard;
import dev.quern.server.http.guard.UnreadAnswers;
import dev.quern.server.http.structured.StructuredQuery;
import dev.quern.server.http.structured.StructuredSql;
import dev.quern.server.project.LiveProject;
import dev.quern.server.query.Answer;
import dev.quern.server.query.CatalogAnswers;
import dev.quern.server.query.QueryRequest;
import dev.quern.server.query.QueryService;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponseSchema;
import org.jspecify.annotations.Nullable;

/** The routes that answer queries, given as SQL or as lists of names. */
@Path("/api/v1")
@Allowed(Allowed.VIEWERS)
public final class QueryResource {
  private static final String CSV = "text/csv";

  private final QueryService queries;
  private final CatalogAnswers catalog;
  private final LiveProject project;
  private final ProjectConfig config;
  private final CurrentRequester requester;
  private final UnreadAnswers unread;

  QueryResource(
      QueryService queries,
      CatalogAnswers catalog,
      LiveProject project,
      ProjectConfig config,
      CurrentRequester requester,
      UnreadAnswers unread) {
    this.unread = unread;
    this.requester = requester;
    this.queries = queries;
    this.catalog = catalog;
    this.project = project;
    this.config = config;
  }

  /**
   * A statement as the caller sent it. Both switches are on unless given as false.
   *
   * @param params values for its placeholders
   * @param parameters values for the parameters of its views, by {@code name} or {@code view.name}
   */
  public record SqlQuery(
      @Nullable String sql,
      @Nullable List<@Nullable Object> params,
      @Nullable Map<String, @Nullable Object> parameters,
      @Nullable Boolean cache,
      @Nullable Boolean materializations)
      implements JsonBody {}

  @POST
  @Path("/sql")
  @Produces({MediaType.APPLICATION_JSON, CSV})
  @Operation(summary = "Answer a SQL query")
  @APIResponseSchema(AnswerBody.class)
  public Response sql(SqlQuery query, HttpHeaders headers, RoutingContext call) {
    QueryRequest request = request(query, call);
    return respond(
        request, ErrorResponses.pointingInto(request.sql(), () -> answer(request, call)), headers);
  }

  @POST
  @Path("/query")
  @Produces({MediaType.APPLICATION_JSON, CSV})
  @Operation(summary = "Answer a query given as measures, dimensions and filters")
  @APIResponseSchema(AnswerBody.class)
  public Response query(StructuredQuery query, HttpHeaders headers, RoutingContext call) {
    MetricView view = project.view(required(query.view(), "view"), requester.get().viewer());
    StructuredSql.Statement written = StructuredSql.of(query, view);
    var sql =
        new SqlQuery(
            written.sql(),
            written.params(),
            query.parameters(),
            query.cache(),
            query.materializations());
    QueryRequest request = request(sql, call);
    return respond(request, answer(request, call), headers);
  }

  @POST
  @Path("/explain")
  @Operation(summary = "Show the routes and engine SQL of a query without running it")
  public ExplanationBody explain(SqlQuery query, RoutingContext call) {
    QueryRequest request = request(query, call);
    return ExplanationBody.of(
        ErrorResponses.pointingInto(request.sql(), () -> queries.explain(request)));
  }

  /**
   * Builds the request, and puts its id in a header at once so that CSV and failures have it too.
   */
  private QueryRequest request(SqlQuery query, RoutingContext call) {
    var settings =
        new QueryRequest.Settings(
            config.timezone(),
            requireNonNullElse(query.cache(), true),
            requireNonNullElse(query.materializations(), true),
            JsonValues.settings(requireNonNullElse(query.parameters(), Map.of())));
    Requester who = requester.get();
    String sql = required(query.sql(), "sql");
    var params = JsonValues.parameters(requireNonNullElse(query.params(), List.of()));
    var request = QueryRequest.of(sql, params, settings, who, requester.handOverStatement());
    call.response().putHeader("Quern-Query-Id", request.id());
    return request;
  }

  private Answer answer(QueryRequest request, RoutingContext call) {
    HeapShare.Claim claim = unread.claimFor(call);
    Cancellation cancellation = LoadGuard.cancellationOf(call);
    Answer answer =
        catalog
            .answer(request, cancellation, claim)
            .orElseGet(() -> queries.answer(request, cancellation, claim));
    unread.watch(call, claim);
    return answer;
  }

  private static Response respond(QueryRequest request, Answer answer, HttpHeaders headers) {
    if (!prefersCsv(headers)) {
      return Response.ok(AnswerBody.of(answer, request.id()), MediaType.APPLICATION_JSON).build();
    }
    StreamingOutput csv = out -> Csv.write(answer.header().columns(), answer.rows(), out);
    return Response.ok(csv, CSV + ";charset=UTF-8").build();
  }

  private static boolean prefersCsv(HttpHeaders headers) {
    for (MediaType accepted : headers.getAcceptableMediaTypes()) {
      if (accepted.isCompatible(MediaType.APPLICATION_JSON_TYPE)) {
        return false;
      }
      if (accepted.isCompatible(MediaType.valueOf(CSV))) {
        return true;
      }
    }
    return false;
  }
}
