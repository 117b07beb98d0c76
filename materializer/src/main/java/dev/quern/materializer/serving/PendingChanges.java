package dev.quern.materializer.serving;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.quern.materializer.serving.execution.Deadline;
import dev.quern.materializer.serving.inventory.Generation;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Capability;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Finds what changed in a source since it was materialized, once for each pair of versions. */
final class PendingChanges {
  private static final System.Logger LOG = System.getLogger(PendingChanges.class.getName());
  private static final int REMEMBERED = 256;
  private static final Duration BACK_OFF = Duration.ofMinutes(1);

  /** A change, and how many rows the table has after it. */
  record Pending(Change change, long sourceRows) {}

  private record Versions(TableName table, String from, String to) {}

  private final Warehouse warehouse;
  private final Clock clock;
  private final Cache<Versions, Optional<Pending>> found =
      Caffeine.newBuilder().maximumSize(REMEMBERED).build();
  private final Map<TableName, Instant> backOffUntil = new ConcurrentHashMap<>();

  PendingChanges(Warehouse warehouse, Clock clock) {
    this.warehouse = warehouse;
    this.clock = clock;
  }

  Optional<Pending> between(
      Generation.SourceMark then, Snapshot now, Work work, Deadline deadline) {
    if (!warehouse.connector().supports(Capability.HYBRID_ANSWERS)
        || now.feed() == Snapshot.Feed.NONE
        || clock.instant().isBefore(backOffUntil.getOrDefault(now.table(), Instant.MIN))) {
      return Optional.empty();
    }
    return found.get(
        new Versions(now.table(), then.version(), now.version()),
        key -> deadline.inSession(warehouse, work, session -> ask(then, now, session)));
  }

  /** Turns off hybrid answers over a table for a while, since reading its change has failed. */
  void backOff(TableName table, QuernException failure) {
    LOG.log(
        System.Logger.Level.DEBUG, "No hybrid answers over {0}: {1}", table, failure.getMessage());
    backOffUntil.put(table, clock.instant().plus(BACK_OFF));
  }

  private static Optional<Pending> ask(
      Generation.SourceMark then, Snapshot wanted, Session session) {
    // A change feed works only with a snapshot that its own session pinned.
    Snapshot now = session.pin(wanted.table());
    return now.version().equals(wanted.version())
        ? Optional.of(new Pending(session.changes(now, then.checkpoint()), now.size().rows()))
        : Optional.empty();
  }
}
