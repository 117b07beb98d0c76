package dev.quern.server.http.format;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.util.function.Supplier;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** Gives every failure a status and an {@link ErrorBody}. */
public final class ErrorResponses {
  private static final String RETRY_AFTER_SECONDS = "1";

  private static final System.Logger LOG = System.getLogger(ErrorResponses.class.getName());

  /** Runs SQL that the caller wrote, so that an error can point into it. */
  public static <T> T pointingInto(String sql, Supplier<T> work) {
    try {
      return work.get();
    } catch (QuernException e) {
      ErrorBody body = e.position().map(at -> ErrorBody.of(e, at, sql)).orElseThrow(() -> e);
      throw new WebApplicationException(e, response(status(e.code()), body));
    }
  }

  /** Looks up a view or rollup that the path names, so that an unknown one is a 404. */
  public static <T> T namedInPath(Supplier<T> lookUp) {
    try {
      return lookUp.get();
    } catch (QuernException e) {
      if (e.code() != ErrorCode.UNKNOWN_VIEW && e.code() != ErrorCode.UNKNOWN_MATERIALIZATION) {
        throw e;
      }
      throw new WebApplicationException(e, response(404, ErrorBody.of(e)));
    }
  }

  @ServerExceptionMapper
  public Response known(QuernException failure) {
    if (failure.code().blame() == ErrorCode.Blame.SERVER) {
      String what = failure.queryId().map(id -> "Query " + id).orElse("A request");
      LOG.log(System.Logger.Level.ERROR, what + " failed", failure);
    }
    Response response = response(status(failure.code()), ErrorBody.of(failure));
    return failure.code().blame() == ErrorCode.Blame.LOAD
        ? Response.fromResponse(response).header("Retry-After", RETRY_AFTER_SECONDS).build()
        : response;
  }

  @ServerExceptionMapper
  public Response unroutable(WebApplicationException failure, UriInfo uri) {
    int status = failure.getResponse().getStatus();
    String path = uri.getPath();
    return response(
        status,
        switch (status) {
          case 404 -> ErrorBody.of("NOT_FOUND", "there is no route " + path + "; see /q/openapi");
          case 405 ->
              ErrorBody.of(
                  "METHOD_NOT_ALLOWED", path + " does not take this method; see /q/openapi");
          case 406 -> ErrorBody.of("NOT_ACCEPTABLE", path + " has no format that Accept allows");
          default ->
              ErrorBody.of(ErrorCode.INVALID_REQUEST.name(), String.valueOf(failure.getMessage()));
        });
  }

  @ServerExceptionMapper
  public Response unexpected(Throwable failure, RoutingContext call) {
    if (failure instanceof IOException && call.response().headWritten()) {
      return known(new QuernException(ErrorCode.CANCELLED, "the client went away"));
    }
    return known(
        new QuernException(
            ErrorCode.INTERNAL, "a fault in Quern itself; the server's log has details", failure));
  }

  private static int status(ErrorCode code) {
    return switch (code.blame()) {
      case CALLER ->
          switch (code) {
            case UNAUTHENTICATED -> 401;
            case FORBIDDEN -> 403;
            case TOO_MANY_ATTEMPTS -> 429;
            default -> 400;
          };
      case DEFINITION -> 422;
      case WAREHOUSE -> 503;
      case LOAD -> code == ErrorCode.TOO_MANY_QUERIES ? 429 : 503;
      case SERVER -> 500;
    };
  }

  private static Response response(int status, ErrorBody body) {
    Response.ResponseBuilder response =
        Response.status(status).type(MediaType.APPLICATION_JSON).entity(body);
    if (status == 401) {
      response
          .header("WWW-Authenticate", "Basic realm=\"Quern\", charset=\"UTF-8\"")
          .header("WWW-Authenticate", "Bearer realm=\"Quern\"");
    }
    return response.build();
  }
}
