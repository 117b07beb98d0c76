package dev.quern.server.admission;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.LimitText;
import dev.quern.model.error.QuernException;
import dev.quern.server.admission.Places.Seat;
import dev.quern.server.config.Limits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the queries that use the engine at once. With a place free, that costs one lock. A place
 * that comes free goes to the viewer who holds the fewest, and then to the longest wait.
 */
public final class Admission {
  private static final long LOOK_EVERY_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Limits.Queries limits;
  private final BiConsumer<Lane, Duration> onWait;
  private final Places places;
  private final List<Waiter> queue = new ArrayList<>();
  private final AtomicLong lookedAt = new AtomicLong(System.nanoTime());
  private boolean isShut;

  /** {@code turn} fails if the query is put out of the queue. */
  private record Waiter(Ticket ticket, Seat seat, CompletableFuture<Void> turn) {}

  /** {@code onWait} hears how long each query that had to wait did so. */
  public Admission(Limits.Queries limits, BiConsumer<Lane, Duration> onWait) {
    this.limits = limits;
    this.onWait = onWait;
    this.places = new Places(limits);
  }

  /** Claims nothing yet. {@code cancellation} is how the query is stopped if it loses its place. */
  public Ticket ticket(String viewer, Cancellation cancellation) {
    return new Ticket(this, viewer, cancellation);
  }

  public synchronized int running(Lane lane) {
    return places.heldIn(lane);
  }

  public synchronized int queued(Lane lane) {
    return waitingIn(lane).size();
  }

  /** Stops every query that runs or waits, and admits no more. */
  public void shut() {
    List<Ticket> running;
    synchronized (this) {
      isShut = true;
      queue.forEach(waiter -> waiter.turn().completeExceptionally(shuttingDown()));
      queue.clear();
      running = places.holders();
    }
    running.forEach(ticket -> ticket.cancellation.cancel(shuttingDown()));
  }

  void enter(Ticket ticket, Lane lane) {
    Seat seat = new Seat(ticket.viewer, lane);
    Waiter waiter;
    synchronized (this) {
      if (isShut) {
        throw shuttingDown();
      }
      // This jumps no queue: whoever could have had a free place has been given it.
      if (places.bar(seat).isEmpty()) {
        places.take(ticket, seat);
        return;
      }
      makeRoomInQueue(seat);
      waiter = new Waiter(ticket, seat, new CompletableFuture<>());
      queue.add(waiter);
    }
    long began = System.nanoTime();
    try {
      await(waiter, began);
    } finally {
      synchronized (this) {
        queue.remove(waiter);
      }
      Duration waited = Duration.ofNanos(System.nanoTime() - began);
      ticket.waitedFor(waited);
      onWait.accept(lane, waited);
    }
  }

  synchronized void leave(Ticket ticket) {
    if (!places.free(ticket)) {
      return;
    }
    for (Waiter next = next(); next != null; next = next()) {
      queue.remove(next);
      places.take(next.ticket(), next.seat());
      next.turn().complete(null);
    }
  }

  private @Nullable Waiter next() {
    Waiter best = null;
    for (Waiter waiter : queue) {
      if (places.bar(waiter.seat()).isEmpty()
          && (best == null || places.heldIn(waiter.seat()) < places.heldIn(best.seat()))) {
        best = waiter;
      }
    }
    return best;
  }

  /**
   * In a full queue, the viewer with the most waiting gives way, so that none can shut others out.
   */
  private void makeRoomInQueue(Seat seat) {
    List<Waiter> waiting = waitingIn(seat.lane());
    if (waiting.size() < limits.queued()) {
      return;
    }
    String full = "the queue of " + limits.queued() + " is full" + LimitText.key("queued_queries");
    Map<Seat, List<Waiter>> bySeat = waiting.stream().collect(groupingBy(Waiter::seat));
    List<Waiter> most =
        bySeat.values().stream().max(Comparator.comparingInt(List::size)).orElse(List.of());
    if (most.size() <= bySeat.getOrDefault(seat, List.of()).size() + 1) {
      throw refusal(seat, full);
    }
    Waiter last = most.get(most.size() - 1);
    queue.remove(last);
    last.turn().completeExceptionally(refusal(last.seat(), full));
  }

  private void await(Waiter waiter, long began) {
    while (!hasTurn(waiter)) {
      if (claimsTheLook()) {
        unreadResultsInTheWay().forEach(this::evict);
      }
      if (Duration.ofNanos(System.nanoTime() - began).compareTo(limits.queueTimeout()) >= 0) {
        giveUp(waiter);
      }
    }
  }

  private boolean hasTurn(Waiter waiter) {
    try {
      waiter
          .turn()
          .get(
              Math.min(LOOK_EVERY_NANOS, TimeUnit.NANOSECONDS.convert(limits.queueTimeout())),
              TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException notYet) {
      return false;
    } catch (ExecutionException refused) {
      throw (QuernException) requireNonNull(refused.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new QuernException(
          ErrorCode.CANCELLED, "the query was stopped while it waited for its turn", e);
    }
  }

  private synchronized void giveUp(Waiter waiter) {
    if (queue.remove(waiter)) {
      throw refusal(
          waiter.seat(),
          "none ended in "
              + LimitText.time(limits.queueTimeout())
              + LimitText.key("queue_timeout"));
    }
  }

  /** One waiter looks for all, or a long queue would keep the lock from the queries that end. */
  private boolean claimsTheLook() {
    long last = lookedAt.get();
    long now = System.nanoTime();
    return now - last >= LOOK_EVERY_NANOS && lookedAt.compareAndSet(last, now);
  }

  private synchronized Set<Ticket> unreadResultsInTheWay() {
    Set<Ticket> unread = new HashSet<>();
    queue.stream()
        .collect(groupingBy(Waiter::seat))
        .forEach(
            (seat, waiters) ->
                unread.addAll(
                    places.inTheWayOf(seat).stream()
                        .filter(ticket -> ticket.hasLainUnreadFor(limits.idleResult()))
                        .limit(waiters.size())
                        .toList()));
    return unread;
  }

  /** Its thread may stay blocked on the client for a while, so its place is taken from it. */
  private void evict(Ticket ticket) {
    ticket.cancellation.cancel(
        new QuernException(
            ErrorCode.OVERLOADED,
            "the result lay unread for "
                + LimitText.time(limits.idleResult())
                + " while other queries waited"
                + LimitText.key("idle_result_timeout")));
    leave(ticket);
  }

  private List<Waiter> waitingIn(Lane lane) {
    return queue.stream().filter(waiter -> waiter.seat().lane() == lane).toList();
  }

  private QuernException refusal(Seat seat, String why) {
    Places.Bar bar = places.bar(seat).orElseThrow();
    return new QuernException(
        bar == Places.Bar.PER_USER ? ErrorCode.TOO_MANY_QUERIES : ErrorCode.OVERLOADED,
        places.describe(bar) + " and " + why + "; try again shortly");
  }

  private static QuernException shuttingDown() {
    return new QuernException(
        ErrorCode.SHUTTING_DOWN,
        "the server is shutting down, and could wait no longer for the query"
            + LimitText.key("shutdown_grace"));
  }
}
