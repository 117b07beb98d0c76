package dev.quern.history.usage;

import dev.quern.state.Micros;
import dev.quern.state.StateDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Models what an aggregation takes on a view's source: the median of the latest that ran there,
 * each scaled by how the source's rows have changed since. Full builds stand in until one has run.
 */
public record BaselineCosts(StateDatabase state) {
  private static final int RUNS_KEPT = 50;
  private static final String SCALED =
      """
      SELECT CASE WHEN r.source_rows > 0 THEN 1.0 * r.duration * s.row_count / r.source_rows
        ELSE r.duration END AS scaled
      FROM base_runs r LEFT JOIN source_sizes s ON s.view_name = r.view_name
      WHERE r.view_name = ? AND r.kind = ?
      ORDER BY scaled
      """;
  private static final String ADD =
      """
      INSERT INTO base_runs VALUES (?, ?, ?, ?,
        coalesce((SELECT row_count FROM source_sizes WHERE view_name = ?), 0))
      """;

  private enum Kind {
    QUERY,
    BUILD
  }

  /** Returns the estimate, or nothing if no query or build has read the whole source yet. */
  public Optional<Duration> estimate(String view) {
    return state.transaction(
        db -> median(db, view, Kind.QUERY).or(() -> median(db, view, Kind.BUILD)));
  }

  public void queried(String view, List<Duration> times) {
    state.write(db -> add(db, view, Kind.QUERY, times));
  }

  public void built(String view, Duration time) {
    state.write(db -> add(db, view, Kind.BUILD, List.of(time)));
  }

  /** Records a source's size, and assumes it for runs from before any size was known. */
  public void sized(String view, long sourceRows) {
    state.write(
        db -> {
          db.execute(
              "INSERT INTO source_sizes VALUES (?, ?) ON CONFLICT (view_name) DO UPDATE SET row_count = excluded.row_count",
              view,
              sourceRows);
          db.execute(
              "UPDATE base_runs SET source_rows = ? WHERE view_name = ? AND source_rows = 0",
              sourceRows,
              view);
        });
  }

  private static void add(Handle db, String view, Kind kind, List<Duration> times) {
    String last = "SELECT coalesce(max(id), 0) FROM base_runs WHERE view_name = ? AND kind = ?";
    long id = db.select(last, view, kind.name()).mapTo(Long.class).one();
    for (Duration time : times.subList(Math.max(0, times.size() - RUNS_KEPT), times.size())) {
      db.execute(ADD, view, kind.name(), ++id, Micros.of(time), view);
    }
    db.execute(
        "DELETE FROM base_runs WHERE view_name = ? AND kind = ? AND id <= ?",
        view,
        kind.name(),
        id - RUNS_KEPT);
  }

  /** Returns the lower median, so that a cold or disturbed run does not flatter the saving. */
  private static Optional<Duration> median(Handle db, String view, Kind kind) {
    List<Double> sorted = db.select(SCALED, view, kind.name()).mapTo(Double.class).list();
    return sorted.isEmpty()
        ? Optional.empty()
        : Optional.of(Micros.toDuration(Math.round(sorted.get((sorted.size() - 1) / 2))));
  }
}
