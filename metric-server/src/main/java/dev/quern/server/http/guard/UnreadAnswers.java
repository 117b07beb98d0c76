package dev.quern.server.http.guard;

import dev.quern.bi.backend.HeapShare;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.query.QueryService;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Duration;

/** Counts an answer's memory until it has been sent, and drops clients that do not read theirs. */
@Singleton
public final class UnreadAnswers {
  private static final Duration LOOK_EVERY = Duration.ofMillis(500);

  private final HeapShare answers;
  private final Duration idleLimit;
  private final Duration stallLimit;

  UnreadAnswers(QueryService queries, ProjectConfig config) {
    this.answers = queries.answers();
    this.idleLimit = config.limits().queries().idleResult();
    this.stallLimit = config.limits().wire().stall();
  }

  /** Returns a claim that is closed when the response ends, in whatever way. */
  public HeapShare.Claim claimFor(RoutingContext call) {
    HeapShare.Claim claim = answers.claim();
    var unused = LoadGuard.endOf(call).thenRun(claim::close);
    return claim;
  }

  /** Starts watching the client. It is called when the answer is complete and about to be sent. */
  public void watch(RoutingContext call, HeapShare.Claim claim) {
    watch(call, claim, 0, Duration.ZERO);
  }

  private void watch(RoutingContext call, HeapShare.Claim claim, long sent, Duration unread) {
    if (claim.isEmpty()) {
      return;
    }
    if (unread.compareTo(answers.isHalfTaken() ? idleLimit : stallLimit) >= 0) {
      // The connection's own close would first wait for the client to take what is buffered.
      var unused = ((ConnectionBase) call.request().connection()).channelHandlerContext().close();
      return;
    }
    call.vertx()
        .setTimer(
            LOOK_EVERY.toMillis(),
            timer -> {
              long now = call.response().bytesWritten();
              watch(call, claim, now, now == sent ? unread.plus(LOOK_EVERY) : Duration.ZERO);
            });
  }
}
