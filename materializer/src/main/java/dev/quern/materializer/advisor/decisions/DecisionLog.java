package dev.quern.materializer.advisor.decisions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.quern.history.usage.Balance;
import dev.quern.history.usage.UsageReport;
import dev.quern.materializer.advisor.decisions.AdvisorReport.Advice;
import dev.quern.materializer.advisor.decisions.Decision.Action;
import dev.quern.materializer.advisor.decisions.Decision.Actual;
import dev.quern.rewriter.rollup.SpecCodec;
import dev.quern.state.MaterializationKey;
import dev.quern.state.Micros;
import dev.quern.state.StateDatabase;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The most recent decisions of the advisor and of operators. */
public record DecisionLog(StateDatabase state, Supplier<UsageReport> usage, Clock clock) {

  private static final int KEPT = 10_000;
  private static final Pattern LISTED_NAME = Pattern.compile("([^,]*),");

  /** A standing decision is the creation of a rollup that exists, or advice that is still given. */
  private static final Set<Action> STANDING =
      Set.of(Action.CREATED, Action.RECOMMENDED, Action.FLAGGED);

  private static final String INSERT =
      """
      INSERT INTO decisions VALUES (:id, :at, :action, :view, :name, :spec, :dimensions, :measures,
        :rows, :bytes, :reason, :yaml, :queriesServed, :shapesServed, :saving, :refresh, :build,
        :standing, NULL, NULL, NULL)
      """;

  private static final String WITHDRAW = "UPDATE decisions SET standing = FALSE WHERE id = ?";

  private record Row(long id, Decision decision, boolean standing) {
    boolean isLiveRollup() {
      return standing && decision.action() == Action.CREATED;
    }

    MaterializationKey key() {
      return decision.advice().key();
    }
  }

  /** Returns the latest decisions, newest first. */
  public List<Decision> latest(int limit) {
    UsageReport now = usage.get();
    return state
        .transaction(db -> select(db, "ORDER BY id DESC LIMIT ?", Math.max(0, limit)))
        .stream()
        .map(row -> row.isLiveRollup() ? withActual(row.decision(), now) : row.decision())
        .toList();
  }

  /** Logs what is new in a round, and returns false if there was nothing. */
  public boolean addRound(AdvisorReport report) {
    report.created().forEach(advice -> add(Action.CREATED, advice));
    if (!report.retired().isEmpty()) {
      UsageReport now = usage.get();
      report.retired().forEach(advice -> addEnd(Action.RETIRED, advice, now));
    }
    boolean recommendsAnew = restate(Action.RECOMMENDED, report.recommended());
    boolean flagsAnew = restate(Action.FLAGGED, report.flagged());
    return recommendsAnew
        || flagsAnew
        || !report.created().isEmpty()
        || !report.retired().isEmpty();
  }

  public Decision add(Action action, Advice advice) {
    var decision = new Decision(clock.instant(), action, advice, null);
    state.write(db -> insert(db, decision));
    return decision;
  }

  /** Logs the end of a rollup, and keeps what it saved, which the usage totals will forget. */
  public Decision addEnd(Action action, Advice advice) {
    return addEnd(action, advice, usage.get());
  }

  /** Returns what was decided about rollups of this name in any view, newest first. */
  public List<Advice> adviceNamed(String name) {
    return state.transaction(db -> named(db, name)).stream()
        .map(row -> row.decision().advice())
        .toList();
  }

  private Decision addEnd(Action action, Advice advice, UsageReport now) {
    Actual actual = actual(advice.key(), now);
    var decision = new Decision(clock.instant(), action, advice, actual);
    state.write(
        db -> {
          named(db, advice.name()).stream()
              .filter(row -> row.isLiveRollup() && row.key().equals(advice.key()))
              .forEach(row -> freeze(db, row.id(), actual));
          freeze(db, insert(db, decision), actual);
        });
    return decision;
  }

  /** Replaces the standing advice of one kind, logs what is new, and tells whether any changed. */
  private boolean restate(Action action, List<Advice> current) {
    List<Row> standing =
        state.transaction(db -> select(db, "WHERE standing = TRUE AND action = ?", action.name()));
    List<MaterializationKey> before = standing.stream().map(Row::key).toList();
    List<MaterializationKey> after = current.stream().map(Advice::key).toList();
    standing.stream()
        .filter(row -> !after.contains(row.key()))
        .forEach(row -> state.execute(WITHDRAW, row.id()));
    current.stream()
        .filter(advice -> !before.contains(advice.key()))
        .forEach(advice -> add(action, advice));
    return !before.containsAll(after) || !after.containsAll(before);
  }

  private static Decision withActual(Decision created, UsageReport usage) {
    Advice advice = created.advice();
    return new Decision(created.at(), created.action(), advice, actual(advice.key(), usage));
  }

  private static Actual actual(MaterializationKey key, UsageReport usage) {
    Balance balance = usage.balance(key);
    return new Actual(
        balance.queries().counts().queries(), balance.grossSaving(), balance.netSaving());
  }

  /** Stores a decision without its usage, and returns its id. */
  private static long insert(Handle db, Decision decision) {
    long id = db.select("SELECT coalesce(max(id), 0) + 1 FROM decisions").mapTo(Long.class).one();
    Advice advice = decision.advice();
    Forecast forecast = advice.forecast();
    db.createUpdate(INSERT)
        .bindMethods(advice)
        .bindMethods(forecast)
        .bind("id", id)
        .bind("at", decision.at().toEpochMilli())
        .bind("action", decision.action().name())
        .bind("spec", advice.spec() == null ? null : SpecCodec.encode(advice.spec()))
        .bind("dimensions", encode(advice.dimensions()))
        .bind("measures", encode(advice.measures()))
        .bind("saving", Micros.of(forecast.savingPerDay()))
        .bind("refresh", Micros.of(forecast.refreshPerDay()))
        .bind("build", Micros.of(forecast.buildTime()))
        .bind("standing", STANDING.contains(decision.action()))
        .execute();
    db.execute("DELETE FROM decisions WHERE id <= ?", id - KEPT);
    return id;
  }

  /** Stores a rollup's final usage. Savings may be negative, so they are not clamped. */
  private static void freeze(Handle db, long id, Actual actual) {
    db.execute(
        "UPDATE decisions SET standing = FALSE, actual_queries = ?, actual_saving = ?, actual_net_saving = ? WHERE id = ?",
        actual.queries(),
        TimeUnit.MICROSECONDS.convert(actual.saving()),
        TimeUnit.MICROSECONDS.convert(actual.netSaving()),
        id);
  }

  private static List<Row> named(Handle db, String name) {
    return select(db, "WHERE name = ? ORDER BY id DESC", name);
  }

  private static List<Row> select(Handle db, String clauses, Object value) {
    return db.select("SELECT * FROM decisions " + clauses, value)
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
