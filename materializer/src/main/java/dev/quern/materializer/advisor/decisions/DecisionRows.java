package dev.quern.materializer.advisor.decisions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.quern.materializer.advisor.decisions.AdvisorReport.Advice;
import dev.quern.materializer.advisor.decisions.Decision.Action;
import dev.quern.materializer.advisor.decisions.Decision.Actual;
import dev.quern.rewriter.rollup.RollupSpec;
import dev.quern.rewriter.rollup.SpecCodec;
import dev.quern.state.Micros;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads and writes decisions in the state database. */
final class DecisionRows {
  private static final int KEPT = 10_000;
  private static final Pattern LISTED_NAME = Pattern.compile("([^,]*),");
  private static final Set<Action> STANDING =
      Set.of(Action.CREATED, Action.RECOMMENDED, Action.FLAGGED);
  private static final String INSERT =
      """
      INSERT INTO decisions VALUES (:id, :at, :action, :view, :name, :spec, :dimensions, :measures,
        :rows, :bytes, :reason, :yaml, :queries, :shapes, :saving, :refresh, :build, :standing,
        NULL, NULL, NULL)
      """;

  /** A standing decision is the creation of a rollup that exists, or advice that is still given. */
  record Row(long id, Decision decision, boolean standing) {}

  private DecisionRows() {}

  static void insert(Handle db, Decision decision) {
    long id = db.select("SELECT coalesce(max(id), 0) + 1 FROM decisions").mapTo(Long.class).one();
    Advice advice = decision.advice();
    RollupSpec spec = advice.spec();
    Forecast forecast = advice.forecast();
    db.createUpdate(INSERT)
        .bind("id", id)
        .bind("at", decision.at().toEpochMilli())
        .bind("action", decision.action().name())
        .bind("view", advice.view())
        .bind("name", advice.name())
        .bind("spec", spec == null ? null : SpecCodec.encode(spec))
        .bind("dimensions", encode(advice.dimensions()))
        .bind("measures", encode(advice.measures()))
        .bind("rows", advice.rows())
        .bind("bytes", advice.bytes())
        .bind("reason", advice.reason())
        .bind("yaml", advice.yaml())
        .bind("queries", forecast.queriesServed())
        .bind("shapes", forecast.shapesServed())
        .bind("saving", Micros.of(forecast.savingPerDay()))
        .bind("refresh", Micros.of(forecast.refreshPerDay()))
        .bind("build", Micros.of(forecast.buildTime()))
        .bind("standing", STANDING.contains(decision.action()))
        .execute();
    Actual actual = decision.actual();
    if (actual != null) {
      freeze(db, id, actual);
    }
    db.execute("DELETE FROM decisions WHERE id <= ?", id - KEPT);
  }

  static void withdraw(Handle db, long id) {
    db.execute("UPDATE decisions SET standing = FALSE WHERE id = ?", id);
  }

  /** Stores a rollup's final usage. Savings may be negative, so they are not clamped. */
  static void freeze(Handle db, long id, Actual actual) {
    db.execute(
        "UPDATE decisions SET standing = FALSE, actual_queries = ?, actual_saving = ?, actual_net_saving = ? WHERE id = ?",
        actual.queries(),
        TimeUnit.MICROSECONDS.convert(actual.saving()),
        TimeUnit.MICROSECONDS.convert(actual.netSaving()),
        id);
  }

  static List<Row> latest(Handle db, int limit) {
    return select(db, "ORDER BY id DESC LIMIT ?", Math.max(0, limit));
  }

  static List<Row> standing(Handle db) {
    return select(db, "WHERE standing = TRUE");
  }

  /** Returns the decisions about rollups of this name, newest first. */
  static List<Row> named(Handle db, String name) {
    return select(db, "WHERE name = ? ORDER BY id DESC", name);
  }

  private static List<Row> select(Handle db, String clauses, Object... values) {
    return db.select("SELECT * FROM decisions " + clauses, values)
        .map((row, context) -> new Row(row.getLong("id"), read(row), row.getBoolean("standing")))
        .list();
  }

  private static Decision read(ResultSet row) throws SQLException {
    String spec = row.getString("spec");
    return new Decision(
        Instant.ofEpochMilli(row.getLong("decided_at")),
        Action.valueOf(row.getString("action")),
        new Advice(
            row.getString("name"),
            row.getString("view_name"),
            decode(row.getString("dimensions")),
            decode(row.getString("measures")),
            row.getLong("row_count"),
            row.getLong("byte_count"),
            row.getString("reason"),
            new Forecast(
                row.getLong("queries_served"),
                row.getInt("shapes_served"),
                Micros.toDuration(row.getLong("saving_per_day")),
                Micros.toDuration(row.getLong("refresh_per_day")),
                Micros.toDuration(row.getLong("build_time"))),
            row.getString("yaml"),
            spec == null ? null : SpecCodec.decode(spec).orElse(null)),
        readActual(row));
  }

  private static @Nullable Actual readActual(ResultSet row) throws SQLException {
    return row.getObject("actual_queries") == null
        ? null
        : new Actual(
            row.getLong("actual_queries"),
            Micros.toDuration(row.getLong("actual_saving")),
            Micros.toDuration(row.getLong("actual_net_saving")));
  }

  private static String encode(List<String> names) {
    return names.stream().map(name -> URLEncoder.encode(name, UTF_8) + ",").collect(joining());
  }

  private static List<String> decode(String text) {
    return LISTED_NAME
        .matcher(text)
        .results()
        .map(name -> URLDecoder.decode(name.group(1), UTF_8))
        .toList();
  }
}
