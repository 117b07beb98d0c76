package dev.quern.materializer.refresh.publish;

import static java.util.stream.Collectors.toMap;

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

    state.write(
        db ->
            db.execute(
                "INSERT INTO outlets VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET view_name = excluded.view_name",
                name.toString(),
                view));
    views().put(name, view);
  }

  synchronized void remove(TableName name) {
    state.write(db -> db.execute("DELETE FROM outlets WHERE name = ?", name.toString()));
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
      views =
          state.transaction(
              db ->
                  db.select("SELECT name, view_name FROM outlets")
                      .map(
                          (row, context) ->
                              Map.entry(
                                  TableName.of(row.getString(1).split("\\.", -1)),
                                  row.getString(2)))
                      .collect(
                          toMap(
                              Map.Entry::getKey,
                              Map.Entry::getValue,
                              (first, second) -> first,
                              HashMap::new)));
    }
    return views;
  }
}
