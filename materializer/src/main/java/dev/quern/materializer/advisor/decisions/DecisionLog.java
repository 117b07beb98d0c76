package dev.quern.materializer.advisor.decisions;

import dev.quern.history.usage.Balance;
import dev.quern.history.usage.UsageReport;
import dev.quern.materializer.advisor.decisions.AdvisorReport.Advice;
import dev.quern.materializer.advisor.decisions.Decision.Action;
import dev.quern.materializer.advisor.decisions.Decision.Actual;
import dev.quern.materializer.advisor.decisions.DecisionRows.Row;
import dev.quern.state.MaterializationKey;
import dev.quern.state.StateDatabase;
import java.time.Clock;
import java.util.List;
import java.util.function.Supplier;

/** The most recent decisions of the advisor and of operators. */
public record DecisionLog(StateDatabase state, Supplier<UsageReport> usage, Clock clock) {

  /** Returns the latest decisions, newest first. */
  public List<Decision> latest(int limit) {
    UsageReport now = usage.get();
    return state.transaction(db -> DecisionRows.latest(db, limit)).stream()
        .map(row -> isLiveRollup(row) ? withActual(row.decision(), now) : row.decision())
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
    state.write(db -> DecisionRows.insert(db, decision));
    return decision;
  }

  /** Logs the end of a rollup, and keeps what it saved, which the usage totals will forget. */
  public Decision addEnd(Action action, Advice advice) {
    return addEnd(action, advice, usage.get());
  }

  /** Returns what was decided about rollups of this name in any view, newest first. */
  public List<Advice> adviceNamed(String name) {
    return state.transaction(db -> DecisionRows.named(db, name)).stream()
        .map(row -> row.decision().advice())
        .toList();
  }

  private Decision addEnd(Action action, Advice advice, UsageReport now) {
    Actual actual = actual(advice.key(), now);
    var decision = new Decision(clock.instant(), action, advice, actual);
    state.write(
        db -> {
          DecisionRows.named(db, advice.name()).stream()
              .filter(row -> isLiveRollup(row) && key(row).equals(advice.key()))
              .forEach(row -> DecisionRows.freeze(db, row.id(), actual));
          DecisionRows.insert(db, decision);
        });
    return decision;
  }

  /** Replaces the standing advice of one kind, logs what is new, and tells whether any changed. */
  private boolean restate(Action action, List<Advice> current) {
    List<Row> standing =
        state.transaction(DecisionRows::standing).stream()
            .filter(row -> row.decision().action() == action)
            .toList();
    List<MaterializationKey> before = standing.stream().map(DecisionLog::key).toList();
    List<MaterializationKey> after = current.stream().map(Advice::key).toList();
    standing.stream()
        .filter(row -> !after.contains(key(row)))
        .forEach(row -> state.write(db -> DecisionRows.withdraw(db, row.id())));
    current.stream()
        .filter(advice -> !before.contains(advice.key()))
        .forEach(advice -> add(action, advice));
    return !before.containsAll(after) || !after.containsAll(before);
  }

  private static boolean isLiveRollup(Row row) {
    return row.standing() && row.decision().action() == Action.CREATED;
  }

  private static MaterializationKey key(Row row) {
    return row.decision().advice().key();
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
}
