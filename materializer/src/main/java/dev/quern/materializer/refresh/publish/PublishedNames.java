package dev.quern.materializer.refresh.publish;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.model.table.TableName;
import dev.quern.state.StateDatabase;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stores the names that may have been published, so that they can be withdrawn after a restart. */
final class PublishedNames {
  private final StateDatabase state;
  private final Clock clock;
  private final Duration trustedFor;

  @GuardedBy("this")
  private @Nullable Map<TableName, String> views;

  @GuardedBy("this")
  private Instant readAt = Instant.MIN;

  /** A former leader may still add a name, so the cached names expire after {@code trustedFor}. */
  PublishedNames(StateDatabase state, Clock clock, Duration trustedFor) {
    this.state = state;
    this.clock = clock;
    this.trustedFor = trustedFor;
  }

  synchronized Map<TableName, String> all() {
    return Map.copyOf(views());
  }

  synchronized void add(TableName name, String view) {

    state.execute(
        "INSERT INTO outlets VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET view_name = excluded.view_name",
        name.toString(),
        view);
    views().put(name, view);
  }

  synchronized void remove(TableName name) {
    state.execute("DELETE FROM outlets WHERE name = ?", name.toString());
    views().remove(name);
  }

  /** Drops the cached names, since another server may change them from now on. */
  synchronized void forget() {
    views = null;
  }

  @GuardedBy("this")
  private Map<TableName, String> views() {
    if (views == null || !clock.instant().isBefore(readAt.plus(trustedFor))) {
      readAt = clock.instant();
      Map<TableName, String> stored = new HashMap<>();
      state
          .list(
              "SELECT name, view_name FROM outlets",
              (row, context) -> Map.entry(row.getString(1), row.getString(2)))
          .forEach(
              each -> stored.put(TableName.of(each.getKey().split("\\.", -1)), each.getValue()));
      views = stored;
    }
    return views;
  }
}
