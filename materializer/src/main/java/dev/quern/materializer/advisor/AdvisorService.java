package dev.quern.materializer.advisor;

import dev.quern.history.QueryHistory;
import dev.quern.materializer.advisor.decisions.AdvisorReport;
import dev.quern.materializer.advisor.decisions.Decision;
import dev.quern.materializer.advisor.decisions.DecisionLog;
import dev.quern.materializer.advisor.overrides.OverrideAction;
import dev.quern.materializer.advisor.overrides.OverrideStore;
import dev.quern.materializer.advisor.overrides.Overrides;
import dev.quern.materializer.refresh.RefreshService;
import dev.quern.materializer.refresh.runs.ComputeBudget;
import dev.quern.materializer.serving.ServingService;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.state.StateDatabase;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses, builds and retires automatic rollups, and lets operators overrule those choices. */
public final class AdvisorService {
  private final Inventory inventory;
  private final Advisor advisor;
  private final OverrideStore store;
  private final Overrides overrides;
  private final DecisionLog decisions;
  private final Listener listener;

  /** Hears of each run that created or retired something, or changed its advice. */
  public interface Listener {
    default void advised(AdvisorReport report) {}
  }

  public AdvisorService(
      AdvisorConfig config,
      StateDatabase state,
      ServingService serving,
      RefreshService refresh,
      QueryHistory history,
      ComputeBudget budget,
      Listener listener,
      Clock clock) {
    this.inventory = serving.inventory();
    this.listener = listener;
    this.store = new OverrideStore(state, clock);
    this.advisor = new Advisor(config, state, serving, refresh, history, budget, store, clock);
    this.decisions = new DecisionLog(state, history::usage, clock);
    this.overrides =
        new Overrides(config.minQueries(), inventory, history, store, decisions, clock);
  }

  /** Runs the advisor on every query recorded so far, and waits for what it builds. */
  public AdvisorReport advise() {
    inventory.requireLead();
    return runRound();
  }

  /** Runs the advisor for a caller that has just found this server to be the leader. */
  public synchronized AdvisorReport runRound() {
    overrides.beforeRound();
    AdvisorReport report = advisor.run();
    if (overrides.afterRound(report)) {
      listener.advised(report);
    }
    return report;
  }

  /** Overrules the advisor. The view is needed only where several have a rollup of that name. */
  public Decision override(OverrideAction action, String rollup, @Nullable String view) {
    inventory.requireLead();
    return overrides.apply(action, rollup, view);
  }

  /** Returns the latest decisions of the advisor and of operators, newest first. */
  public List<Decision> decisions(int limit) {
    return decisions.latest(limit);
  }

  /** Asks no source and waits for no run. It is empty while the state database is down. */
  public Optional<BudgetUse> budgetUse() {
    return advisor.budgetUse();
  }

  public OverrideStore overrides() {
    return store;
  }

  public LogAdvisor logAdvisor() {
    return advisor;
  }
}
