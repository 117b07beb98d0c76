package dev.quern.server.http.guard;

import com.google.common.base.Suppliers;
import dev.quern.history.QueryHistory;
import dev.quern.materializer.Replica;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.config.ProjectConfig;
import dev.quern.state.StateConfig;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Has the leader answer an {@link OnLeader} request, under the caller's own credentials. */
public final class LeaderRelay {
  private static final String RELAYED = "Quern-Relayed";
  private static final List<String> PASSED_ON = List.of("Authorization", "Quern-Viewer", "Accept");
  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(3);
  private static final long LOOK_EVERY_MILLIS = 250;

  private final Replica replica;
  private final QueryHistory history;
  private final ProjectConfig config;
  private final Supplier<HttpClient> http =
      Suppliers.memoize(
          () ->
              HttpClient.newBuilder()
                  .version(HttpClient.Version.HTTP_1_1)
                  .proxy(HttpClient.Builder.NO_PROXY)
                  .connectTimeout(CONNECT_LIMIT)
                  .build());

  LeaderRelay(Replica replica, QueryHistory history, ProjectConfig config) {
    this.replica = replica;
    this.history = history;
    this.config = config;
  }

  /**
   * Relays a request if another server leads. It runs after {@link RouteGuard} and before {@link
   * RequestAudit}, since the leader audits what it does.
   */
  @ServerRequestFilter(priority = Priorities.USER + 1)
  public Optional<Response> relay(ResourceInfo route, ContainerRequestContext call)
      throws IOException, InterruptedException {
    StateConfig state = config.materializer().state();
    if (state == null || !route.getResourceMethod().isAnnotationPresent(OnLeader.class)) {
      return Optional.empty();
    }

    if (call.getHeaderString(RELAYED) != null) {
      // The others see that this server has the lease before its next round has taken up the lead.
      replica.catchUp();
      return Optional.empty();
    }
    // This reads one byte past the limit, so that the body's reader can refuse it.
    byte[] body = call.getEntityStream().readNBytes(config.limits().http().bodyBytes() + 1);
    call.setEntityStream(new ByteArrayInputStream(body));
    // A leader that has died is replaced within one lease.
    long end = System.nanoTime() + state.lease().plus(CONNECT_LIMIT).toNanos();
    while (!replica.role().leads()) {
      Optional<String> leader = replica.leadersAddress();
      Optional<Response> answer =
          leader.isEmpty() ? Optional.empty() : ask(leader.get(), call, body);
      if (answer.isPresent()) {
        replica.catchUp();
        return answer;
      }
      if (System.nanoTime() > end) {
        String why =
            leader.isEmpty()
                ? "no server holds the lease; try again shortly"
                : "the leader cannot be reached at "
                    + leader.get()
                    + "; check its state.advertised_url";
        throw new QuernException(ErrorCode.STATE_UNAVAILABLE, why);
      }
      Thread.sleep(LOOK_EVERY_MILLIS);
    }
    return Optional.empty();
  }

  /** Sends the request to the leader. It returns nothing if the request never got there. */
  private Optional<Response> ask(String leader, ContainerRequestContext call, byte[] body)
      throws InterruptedException {
    history.flush();
    URI asked = call.getUriInfo().getRequestUri();
    String query = asked.getRawQuery() == null ? "" : "?" + asked.getRawQuery();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(leader + asked.getRawPath() + query))
            .method(call.getMethod(), HttpRequest.BodyPublishers.ofByteArray(body))
            .header(RELAYED, "true");
    for (String name : PASSED_ON) {
      Optional.ofNullable(call.getHeaderString(name))
          .ifPresent(value -> request.header(name, value));
    }
    try {
      var sent = http.get().sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray());
      HttpResponse<byte[]> answer = await(sent, leader);
      return Optional.of(
          Response.status(answer.statusCode())
              .type(answer.headers().firstValue("Content-Type").orElse(MediaType.APPLICATION_JSON))
              .entity(answer.body())
              .build());
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof ConnectException
          || failure.getCause() instanceof HttpConnectTimeoutException) {
        return Optional.empty();
      }
      throw interrupted();
    }
  }

  /** A refresh may take hours, so the wait ends only if that server stops being the leader. */
  private <T> T await(CompletableFuture<T> answer, String leader)
      throws ExecutionException, InterruptedException {
    try {
      while (true) {
        try {
          return answer.get(1, TimeUnit.SECONDS);
        } catch (TimeoutException notYet) {
          if (!replica.leadersAddress().equals(Optional.of(leader))) {
            throw interrupted();
          }
        }
      }
    } finally {
      answer.cancel(true);
    }
  }

  private static QuernException interrupted() {
    return new QuernException(
        ErrorCode.STATE_UNAVAILABLE, "the leader went away before it answered; ask again");
  }
}
