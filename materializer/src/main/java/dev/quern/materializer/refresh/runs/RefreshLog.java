package dev.quern.materializer.refresh.runs;

import static java.util.stream.Collectors.joining;

import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.model.error.ErrorCode;
import dev.quern.state.Micros;
import dev.quern.state.StateDatabase;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The most recent refresh runs. */
public record RefreshLog(StateDatabase state) {
  private static final int RUNS_KEPT = 10_000;
  private static final String NEXT_ID = "SELECT coalesce(max(id), 0) + 1 FROM refresh_runs";
  private static final Pattern ESTIMATE = Pattern.compile("(\\w+)=(\\d+)");

  /** Returns the latest runs, newest first. */
  public List<RefreshRun> latest(int limit) {
    String sql = "SELECT * FROM refresh_runs ORDER BY id DESC LIMIT ?";
    return state.list(sql, (row, context) -> read(row), Math.max(0, limit));
  }

  public RefreshCostModel costModel(Materialization materialization) {
    // The last rebuilds stay in sight however many incremental runs follow them.
    String recent =
        "SELECT * FROM (SELECT * FROM refresh_runs WHERE fingerprint = ? AND work >= 0 AND failure IS NULL AND strategy %s 'FULL' ORDER BY id DESC LIMIT 20) r";
    String sql =
        recent.formatted("=") + " UNION ALL " + recent.formatted("<>") + " ORDER BY id DESC";
    String fingerprint = materialization.row().fingerprint();
    return new RefreshCostModel(
        state.list(sql, (row, context) -> sample(row), fingerprint, fingerprint));
  }

  /** Returns the strategy of the materialization's last successful run. */
  public Optional<RefreshStrategy> lastChange(Materialization materialization) {
    return state.value(
        "SELECT strategy FROM refresh_runs WHERE fingerprint = ? AND failure IS NULL ORDER BY id DESC LIMIT 1",
        RefreshStrategy.class,
        materialization.row().fingerprint());
  }

  public void add(RefreshRun run, String fingerprint, long work) {
    RefreshRun.Failure failure = run.failure();
    state.write(
        db -> {
          long id = db.select(NEXT_ID).mapTo(Long.class).one();
          db.execute(
              "INSERT INTO refresh_runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
              id,
              run.view(),
              run.materialization(),
              run.startedAt().toEpochMilli(),
              run.strategy().name(),
              run.reason(),
              Micros.of(run.duration()),
              run.sourceRowsRead(),
              failure == null ? null : failure.code().name(),
              failure == null ? null : failure.message(),
              fingerprint,
              work,
              run.estimates().stream()
                  .map(each -> each.strategy() + "=" + Micros.of(each.duration()))
                  .collect(joining(",")));
          db.execute("DELETE FROM refresh_runs WHERE id <= ?", id - RUNS_KEPT);
        });
  }

  private static RefreshCostModel.Sample sample(ResultSet row) throws SQLException {
    return new RefreshCostModel.Sample(
        RefreshStrategy.valueOf(row.getString("strategy")),
        row.getLong("work"),
        Micros.toDuration(row.getLong("duration")));
  }

  private static RefreshRun read(ResultSet row) throws SQLException {
    String code = row.getString("failure_code");
    return new RefreshRun(
        row.getString("view_name"),
        row.getString("materialization"),
        Instant.ofEpochMilli(row.getLong("started_at")),
        RefreshStrategy.valueOf(row.getString("strategy")),
        row.getString("reason"),
        Micros.toDuration(row.getLong("duration")),
        row.getLong("source_rows_read"),
        ESTIMATE.matcher(row.getString("estimates")).results().map(RefreshLog::estimate).toList(),
        code == null
            ? null
            : new RefreshRun.Failure(ErrorCode.valueOf(code), row.getString("failure")));
  }

  private static RefreshRun.Estimate estimate(MatchResult listed) {
    return new RefreshRun.Estimate(
        RefreshStrategy.valueOf(listed.group(1)),
        Micros.toDuration(Long.parseLong(listed.group(2))));
  }
}
