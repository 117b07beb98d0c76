package dev.quern.server.admission;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.LimitText;
import dev.quern.model.error.QuernException;
import dev.quern.server.admission.Slots.Owner;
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
 * Limits how many queries use the engine at once. Taking a free slot costs one lock. A slot that
 * comes free goes to the viewer who holds the fewest, and among those to the query that has waited
 * longest.
 */
public final class Admission {
  private static final long IDLE_SCAN_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Limits.Queries limits;
  private final BiConsumer<Lane, Duration> onWait;

  @GuardedBy("this")
  private final Slots slots;

  @GuardedBy("this")
  private final List<Waiter> queue = new ArrayList<>();

  private final AtomicLong lastIdleScan = new AtomicLong(System.nanoTime());

  @GuardedBy("this")
  private boolean isShutDown;

  /** A queued query. Its {@code turn} completes when it gets a slot, and fails if it is refused. */
  private record Waiter(Ticket ticket, Owner owner, CompletableFuture<Void> turn) {}

  /** Creates one that tells {@code onWait} how long each queued query waited. */
  public Admission(Limits.Queries limits, BiConsumer<Lane, Duration> onWait) {
    this.limits = limits;
    this.onWait = onWait;
    this.slots = new Slots(limits);
  }

  /**
   * Returns a ticket that holds no slot yet. Eviction stops the query through {@code cancellation}.
   */
  public Ticket ticket(String viewer, Cancellation cancellation) {
    return new Ticket(this, viewer, cancellation);
  }

  public synchronized int running(Lane lane) {
    return slots.heldIn(lane);
  }

  public synchronized int queued(Lane lane) {
    return waitingIn(lane).size();
  }

  /** Stops every query that runs or waits, and admits no more. */
  public void shutDown() {
    List<Ticket> running;
    synchronized (this) {
      isShutDown = true;
      queue.forEach(waiter -> waiter.turn().completeExceptionally(shuttingDown()));
      queue.clear();
      running = slots.holders();
    }
    running.forEach(ticket -> ticket.cancellation.cancel(shuttingDown()));
  }

  void enter(Ticket ticket, Lane lane) {
    Owner owner = new Owner(ticket.viewer, lane);
    Waiter waiter;
    synchronized (this) {
      if (isShutDown) {
        throw shuttingDown();
      }
      // This overtakes nobody: each waiter that could use a free slot has already been given one.
      if (slots.limitReached(owner).isEmpty()) {
        slots.take(ticket, owner);
        return;
      }
      makeRoomInQueue(owner);
      waiter = new Waiter(ticket, owner, new CompletableFuture<>());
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
      ticket.addWait(waited);
      onWait.accept(lane, waited);
    }
  }

  synchronized void leave(Ticket ticket) {
    if (!slots.free(ticket)) {
      return;
    }
    for (Waiter next = next(); next != null; next = next()) {
      queue.remove(next);
      slots.take(next.ticket(), next.owner());
      next.turn().complete(null);
    }
  }

  /** Returns the waiter who is to get a free slot, or null if none may have one. */
  @GuardedBy("this")
  private @Nullable Waiter next() {
    Waiter best = null;
    for (Waiter waiter : queue) {
      if (slots.limitReached(waiter.owner()).isEmpty()
          && (best == null || slots.heldBy(waiter.owner()) < slots.heldBy(best.owner()))) {
        best = waiter;
      }
    }
    return best;
  }

  /**
   * Makes room in a full queue by refusing the newest query of the viewer who has the most waiting,
   * so that one viewer cannot lock the others out.
   */
  @GuardedBy("this")
  private void makeRoomInQueue(Owner owner) {
    List<Waiter> waiting = waitingIn(owner.lane());
    if (waiting.size() < limits.queued()) {
      return;
    }
    String full = "the queue of " + limits.queued() + " is full" + LimitText.key("queued_queries");
    Map<Owner, List<Waiter>> byOwner = waiting.stream().collect(groupingBy(Waiter::owner));
    List<Waiter> most =
        byOwner.values().stream().max(Comparator.comparingInt(List::size)).orElse(List.of());
    if (most.size() <= byOwner.getOrDefault(owner, List.of()).size() + 1) {
      throw refusal(owner, full);
    }
    Waiter last = most.get(most.size() - 1);
    queue.remove(last);
    last.turn().completeExceptionally(refusal(last.owner(), full));
  }

  private void await(Waiter waiter, long began) {
    while (!awaitTurn(waiter)) {
      if (claimIdleScan()) {
        idleBlockers().forEach(this::evict);
      }
      if (Duration.ofNanos(System.nanoTime() - began).compareTo(limits.queueTimeout()) >= 0) {
        timeOut(waiter);
      }
    }
  }

  private boolean awaitTurn(Waiter waiter) {
    try {
      long nanos = Math.min(IDLE_SCAN_NANOS, TimeUnit.NANOSECONDS.convert(limits.queueTimeout()));
      waiter.turn().get(nanos, TimeUnit.NANOSECONDS);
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

  private synchronized void timeOut(Waiter waiter) {
    if (queue.remove(waiter)) {
      String limit = LimitText.time(limits.queueTimeout()) + LimitText.key("queue_timeout");
      throw refusal(waiter.owner(), "none ended in " + limit);
    }
  }

  /**
   * Lets one waiter a second scan for idle results. If all did, a long queue would keep the lock
   * from the queries that are ending.
   */
  private boolean claimIdleScan() {
    long last = lastIdleScan.get();
    long now = System.nanoTime();
    return now - last >= IDLE_SCAN_NANOS && lastIdleScan.compareAndSet(last, now);
  }

  private synchronized Set<Ticket> idleBlockers() {
    Set<Ticket> unread = new HashSet<>();
    for (var waiting : queue.stream().collect(groupingBy(Waiter::owner)).entrySet()) {
      slots.blocking(waiting.getKey()).stream()
          .filter(ticket -> ticket.hasBeenIdleFor(limits.idleResult()))
          .limit(waiting.getValue().size())
          .forEach(unread::add);
    }
    return unread;
  }

  /**
   * Cancels a query and frees its slot at once, since its thread may stay blocked on the client.
   */
  private void evict(Ticket ticket) {
    String why =
        "the result lay unread for "
            + LimitText.time(limits.idleResult())
            + " while other queries waited";
    ticket.cancellation.cancel(
        new QuernException(ErrorCode.OVERLOADED, why + LimitText.key("idle_result_timeout")));
    leave(ticket);
  }

  @GuardedBy("this")
  private List<Waiter> waitingIn(Lane lane) {
    return queue.stream().filter(waiter -> waiter.owner().lane() == lane).toList();
  }

  @GuardedBy("this")
  private QuernException refusal(Owner owner, String why) {
    Slots.Limit limit = slots.limitReached(owner).orElseThrow();
    return new QuernException(
        limit == Slots.Limit.PER_USER ? ErrorCode.TOO_MANY_QUERIES : ErrorCode.OVERLOADED,
        slots.describe(limit) + " and " + why + "; try again shortly");
  }

  private static QuernException shuttingDown() {
    return new QuernException(
        ErrorCode.SHUTTING_DOWN,
        "the server is shutting down, and could wait no longer for the query"
            + LimitText.key("shutdown_grace"));
  }
}
