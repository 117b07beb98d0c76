package dev.quern.materializer.serving.freshness;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.warehouse.Snapshot;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The latest check of one source table, and when its recent versions were last current. */
final class TableWatch {
  private static final int VERSIONS_KEPT = 16;

  private record Sighting(String version, Instant at) {}

  private record Seen(
      long ticket, @Nullable Observation latest, List<Sighting> sightings, long expiredUpTo) {}

  private final Clock clock;
  private final Lock checking = new ReentrantLock();
  private final AtomicLong tickets = new AtomicLong();
  private final AtomicReference<Seen> seen = new AtomicReference<>(new Seen(0, null, List.of(), 0));

  TableWatch(Clock clock) {
    this.clock = clock;
  }

  /** Returns an observation younger than {@code bound}. Concurrent callers share one check. */
  Observation observe(Duration bound, Supplier<Snapshot> pin) {
    if (bound.isZero()) {
      return check(pin);
    }
    return reusable(bound).orElseGet(() -> checkOnce(bound, pin));
  }

  Optional<Observation> latest() {
    return Optional.ofNullable(seen().latest());
  }

  Optional<Instant> lastSeen(String version) {
    for (Sighting sighting : seen().sightings()) {
      if (sighting.version().equals(version)) {
        return Optional.of(sighting.at());
      }
    }
    return Optional.empty();
  }

  /** Bars every check begun so far from being used again. */
  void expire() {
    long begun = tickets.get();
    seen.updateAndGet(old -> new Seen(old.ticket(), old.latest(), old.sightings(), begun));
  }

  /** A clock that was set back says nothing about age, so an instant in the future is too old. */
  static boolean isWithin(Instant then, Duration bound, Clock clock) {
    Duration age = Duration.between(then, clock.instant());
    return !age.isNegative() && age.compareTo(bound) < 0;
  }

  private Seen seen() {
    return requireNonNull(seen.get());
  }

  /**
   * Checks the table unless the caller in front has just done so. The wait can be interrupted,
   * since that check may outlast this caller's deadline.
   */
  private Observation checkOnce(Duration bound, Supplier<Snapshot> pin) {
    try {
      checking.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new QuernException(ErrorCode.CANCELLED, "the freshness check was cancelled", e);
    }
    try {
      return reusable(bound).orElseGet(() -> check(pin));
    } finally {
      checking.unlock();
    }
  }

  Optional<Observation> reusable(Duration bound) {
    Seen now = seen();
    return Optional.ofNullable(now.latest())
        .filter(latest -> now.ticket() > now.expiredUpTo())
        .filter(latest -> isWithin(latest.began(), bound, clock));
  }

  /** Begins a check. The function ends it, given a snapshot that was taken after this call. */
  Function<Snapshot, Observation> beginCheck() {
    long ticket = tickets.incrementAndGet();
    Instant began = clock.instant();
    return snapshot -> {
      var observation = new Observation(snapshot, began);
      // Checks overlap, and one that began earlier may end later.
      seen.updateAndGet(old -> old.ticket() > ticket ? old : after(old, ticket, observation));
      return observation;
    };
  }

  private Observation check(Supplier<Snapshot> pin) {
    return beginCheck().apply(pin.get());
  }

  private static Seen after(Seen old, long ticket, Observation observation) {
    String version = observation.snapshot().version();
    List<Sighting> sightings =
        Stream.concat(
                Stream.of(new Sighting(version, observation.asOf())),
                old.sightings().stream().filter(other -> !other.version().equals(version)))
            .limit(VERSIONS_KEPT)
            .toList();
    return new Seen(ticket, observation, sightings, old.expiredUpTo());
  }
}
