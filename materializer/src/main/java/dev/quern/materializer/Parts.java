package dev.quern.materializer;

import dev.quern.materializer.advisor.Advisor;
import dev.quern.materializer.advisor.Sampler;
import dev.quern.materializer.advisor.Sizer;
import dev.quern.materializer.audit.Auditor;
import dev.quern.materializer.audit.TableVerifier;
import dev.quern.materializer.audit.Verifier;
import dev.quern.materializer.config.MaterializerConfig;
import dev.quern.materializer.decision.Controls;
import dev.quern.materializer.execution.BackgroundSessions;
import dev.quern.materializer.execution.JoinChecks;
import dev.quern.materializer.freshness.SourceMonitor;
import dev.quern.materializer.freshness.ViewActivity;
import dev.quern.materializer.history.QueryHistory;
import dev.quern.materializer.inventory.DropRule;
import dev.quern.materializer.inventory.Inventory;
import dev.quern.materializer.inventory.StoredTables;
import dev.quern.materializer.oversight.DecisionLog;
import dev.quern.materializer.oversight.Oversight;
import dev.quern.materializer.publish.Publisher;
import dev.quern.materializer.reading.Doubts;
import dev.quern.materializer.reading.PendingChanges;
import dev.quern.materializer.reading.StatementRouter;
import dev.quern.materializer.refresh.ComputeAllowance;
import dev.quern.materializer.refresh.GenerationBuilder;
import dev.quern.materializer.refresh.RefreshLog;
import dev.quern.materializer.refresh.RefreshRun;
import dev.quern.materializer.refresh.RefreshScheduler;
import dev.quern.materializer.refresh.Refresher;
import dev.quern.materializer.refresh.RequestedRefresh;
import dev.quern.materializer.state.MaterializationStore;
import dev.quern.materializer.state.PauseSwitch;
import dev.quern.materializer.state.StateDatabase;
import dev.quern.materializer.tier.LocalTier;
import dev.quern.materializer.usage.BaseCosts;
import dev.quern.materializer.usage.Calibration;
import dev.quern.materializer.usage.Ledger;
import dev.quern.materializer.usage.Meter;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.warehouse.Warehouse;
import java.time.Clock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a {@link Materializer} is made of, wired together. */
final class Parts {
  final StateDatabase state;
  final StoredTables tables;
  final Inventory inventory;
  final SourceMonitor sources;
  final ViewActivity activity;
  final LocalTier tier;
  final StatementRouter router;
  final RefreshLog refreshLog;
  final Refresher refresher;
  final RequestedRefresh requestedRefresh;
  final Verifier verifier;
  final Publisher publisher;
  final TableVerifier tableVerifier;
  final QueryHistory history;
  final Ledger ledger;
  final Advisor advisor;
  final Controls controls;
  final DecisionLog decisions;
  final Oversight oversight;
  final BackgroundWork background;
  final Replica replica;
  final Leadership.Dependants dependants;

  Parts(
      StateDatabase state,
      @Nullable Leadership leadership,
      Warehouse unmetered,
      MaterializerConfig config,
      Clock clock,
      MaterializerEvents events) {
    var meter = new Meter();
    Warehouse warehouse = meter.around(unmetered);
    var writer = new SqlWriter(warehouse.connector().dialect());
    var joinChecks = new JoinChecks(writer, clock);
    var allowance = new ComputeAllowance(state, config.advisor().dailyCompute(), clock);
    this.state = state;
    var sessions = new BackgroundSessions(warehouse);
    tables =
        new StoredTables(
            warehouse,
            state::projectId,
            leadership == null ? DropRule.AT_ONCE : leadership.dropRule());
    inventory =
        leadership == null
            ? Inventory.recover(new MaterializationStore(state), tables, clock)
            : new Inventory(tables, clock);
    replica = new Replica(leadership);
    sources = new SourceMonitor(warehouse, clock, events::sourceColumnsChanged);
    activity = new ViewActivity(clock);
    tier =
        new LocalTier(
            inventory, tables, sessions, warehouse.connector(), config.localTierBytes(), clock);
    router =
        new StatementRouter(
            inventory,
            tables,
            sources,
            activity,
            joinChecks,
            new Doubts(warehouse, writer),
            new PendingChanges(warehouse, clock),
            tier,
            writer);
    refreshLog = new RefreshLog(state);
    var builder =
        new GenerationBuilder(inventory, tables, sources, sessions, joinChecks, refreshLog, writer);
    Consumer<RefreshRun> calibrate =
        new Calibration(new BaseCosts(state), inventory, sources)::refreshed;
    refresher =
        new Refresher(
            inventory, builder, refreshLog, allowance, clock, calibrate.andThen(events::refreshed));
    requestedRefresh = new RequestedRefresh(refresher, config.maxConcurrentRefreshes());
    ledger = new Ledger(state, meter, inventory::all, clock);
    history = new QueryHistory(state, ledger, config.audit(), clock);
    var sizer = new Sizer(state, sources);
    var sampler = new Sampler(sessions, sources, allowance, writer, clock);
    controls = new Controls(state, clock);
    advisor =
        new Advisor(
            config.advisor(),
            inventory,
            history,
            sizer,
            sampler,
            refresher,
            refreshLog,
            allowance,
            clock,
            controls);
    var scheduler = new RefreshScheduler(inventory, refresher, sources, activity, allowance, clock);
    verifier =
        new Verifier(
            inventory, tables, sources, sessions, writer, scheduler::rebuildSoon, events::audited);
    tableVerifier = new TableVerifier(sources, sessions, joinChecks, writer, clock);
    var auditor = new Auditor(inventory, verifier, activity, allowance, clock);
    decisions = new DecisionLog(state, history::usage, clock);
    oversight = new Oversight(config.advisor(), inventory, history, controls, decisions, clock);
    publisher = new Publisher(state, inventory, tables, sessions, activity, writer, clock);
    var pause = new PauseSwitch(state);
    background =
        new BackgroundWork(
            scheduler, advisor, oversight, auditor, inventory, sources, tier, publisher, sessions,
            pause, replica, config, events);
    dependants = new SharedControls(controls, background, history, inventory, activity, clock);
  }
}
