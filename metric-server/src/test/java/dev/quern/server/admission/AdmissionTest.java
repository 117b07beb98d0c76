package dev.quern.server.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.config.Limits;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class AdmissionTest {
  private static final Duration NEVER = Duration.ofHours(1);
  private static final Duration AT_ONCE = Duration.ofMillis(1);

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private Admission admission = limited(3, NEVER, NEVER);

  @AfterEach
  void stopWaiters() {
    threads.shutdownNow();
  }

  @Test
  void baseQueriesLeavePlacesForRollups() {
    enter("ana", Lane.BASE);
    enter("ana", Lane.BASE);
    enter("bo", Lane.BASE);
    Future<Ticket> waiting = queue("cy", Lane.BASE);
    enter("ana", Lane.ROLLUP);
    assertThat(waiting).isNotDone();
    assertThat(admission.running(Lane.ROLLUP)).isEqualTo(1);
  }

  @Test
  void aFreePlaceGoesToTheViewerWhoHasTheFewest() throws Exception {
    enter("ana", Lane.BASE);
    enter("bo", Lane.BASE);
    Ticket first = enter("bo", Lane.BASE);
    Future<Ticket> earlier = queue("ana", Lane.BASE);
    Future<Ticket> later = queue("cy", Lane.BASE);
    first.close();
    Ticket next = later.get();
    assertThat(earlier).isNotDone();
    next.close();
    assertThat(earlier.get().waited()).isPositive();
  }

  @Test
  void aFullQueueRefusesTheViewerWhoFilledIt() {
    enter("ana", Lane.BASE);
    enter("ana", Lane.BASE);
    enter("bo", Lane.BASE);
    var waiting = Stream.generate(() -> queue("ana", Lane.BASE)).limit(3).toList();
    assertRefused(
        threads.submit(() -> enter("ana", Lane.BASE)),
        ErrorCode.TOO_MANY_QUERIES,
        "limits.queued_queries");
    Future<Ticket> other = threads.submit(() -> enter("cy", Lane.BASE));
    assertRefused(waiting.get(2), ErrorCode.TOO_MANY_QUERIES, "limits.concurrent_queries_per_user");
    assertThat(other).isNotDone();
  }

  @Test
  void aWaitEnds() {
    admission = limited(3, AT_ONCE, NEVER);
    Stream.of("ana", "bo", "cy").forEach(viewer -> enter(viewer, Lane.BASE));
    assertRefused(
        threads.submit(() -> enter("di", Lane.BASE)), ErrorCode.OVERLOADED, "limits.queue_timeout");
    assertThat(admission.queued(Lane.BASE)).isZero();
  }

  @Test
  void onlyAnUnreadResultLosesItsPlace() {
    admission = limited(3, NEVER, AT_ONCE);
    Ticket busy = enter("ana", Lane.BASE);
    busy.send("row", row -> {});
    Ticket idle = enter("ana", Lane.BASE);
    idle.send("row", row -> enter("ana", Lane.BASE));
    assertThatThrownBy(idle.cancellation::check).hasMessageContaining("limits.idle_result_timeout");
    idle.close();
    assertThat(busy.cancellation.isCancelled()).isFalse();
    assertThat(admission.running(Lane.BASE)).isEqualTo(2);
  }

  @Test
  void shuttingStopsThoseThatRunAndThoseThatWait() {
    Ticket running = enter("ana", Lane.BASE);
    enter("ana", Lane.BASE);
    Future<Ticket> waiting = queue("ana", Lane.BASE);
    admission.shutDown();
    assertRefused(waiting, ErrorCode.SHUTTING_DOWN, "limits.shutdown_grace");
    assertThat(running.cancellation.isCancelled()).isTrue();
  }

  @Test
  void noLimitIsPassedAndNoPlaceLostInACrowd() throws Exception {
    admission = limited(100, NEVER, NEVER);
    Callable<Integer> client =
        () -> {
          int most = 0;
          for (int i = 0; i < 200; i++) {
            try (Ticket ticket = enter("viewer " + i % 5, Lane.ROLLUP)) {
              ticket.enter(Lane.BASE);
              most = Math.max(most, admission.running(Lane.BASE));
            }
          }
          return most;
        };
    for (Future<Integer> most : threads.invokeAll(Collections.nCopies(16, client))) {
      assertThat(most.get()).isBetween(1, 3);
    }
    assertThat(admission.running(Lane.BASE) + admission.running(Lane.ROLLUP)).isZero();
  }

  private static Admission limited(int queued, Duration wait, Duration idle) {
    return new Admission(new Limits.Queries(4, 3, 2, queued, wait, idle), (lane, waited) -> {});
  }

  private Ticket enter(String viewer, Lane lane) {
    Ticket ticket = admission.ticket(viewer, new Cancellation());
    ticket.enter(lane);
    return ticket;
  }

  private Future<Ticket> queue(String viewer, Lane lane) {
    int before = admission.queued(lane);
    Future<Ticket> ticket = threads.submit(() -> enter(viewer, lane));
    while (admission.queued(lane) == before) {
      LockSupport.parkNanos(AT_ONCE.toNanos());
    }
    return ticket;
  }

  private static void assertRefused(Future<Ticket> ticket, ErrorCode code, String key) {
    assertThatThrownBy(ticket::get)
        .cause()
        .hasMessageContaining(key)
        .isInstanceOfSatisfying(QuernException.class, e -> assertThat(e.code()).isEqualTo(code));
  }
}
