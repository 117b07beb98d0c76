package dev.quern.materializer;

import dev.quern.history.QueryHistory;
import dev.quern.history.usage.BaselineCosts;
import dev.quern.history.usage.CostMeter;
import dev.quern.history.usage.UsageLedger;
import dev.quern.materializer.advisor.Advisor;
import dev.quern.materializer.advisor.decisions.DecisionLog;
import dev.quern.materializer.advisor.overrides.OverrideStore;
import dev.quern.materializer.advisor.overrides.Overrides;
import dev.quern.materializer.advisor.sizing.SizeEstimator;
import dev.quern.materializer.advisor.sizing.SourceSampler;
import dev.quern.materializer.refresh.BaselineCalibration;
import dev.quern.materializer.refresh.RefreshScheduler;
import dev.quern.materializer.refresh.Refresher;
import dev.quern.materializer.refresh.RequestedRefresh;
import dev.quern.materializer.refresh.build.GenerationBuilder;
import dev.quern.materializer.refresh.publish.Publisher;
import dev.quern.materializer.refresh.runs.ComputeBudget;
import dev.quern.materializer.refresh.runs.RefreshLog;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.verification.RollupVerifier;
import dev.quern.materializer.refresh.verification.SpotChecker;
import dev.quern.materializer.refresh.verification.TableVerifier;
import dev.quern.materializer.serving.MatchProbes;
import dev.quern.materializer.serving.PendingChanges;
import dev.quern.materializer.serving.ServingService;
import dev.quern.materializer.serving.execution.BackgroundSessions;
import dev.quern.materializer.serving.execution.JoinChecks;
import dev.quern.materializer.serving.freshness.SourceMonitor;
import dev.quern.materializer.serving.freshness.ViewActivity;
import dev.quern.materializer.serving.inventory.DropPolicy;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.MaterializationStore;
import dev.quern.materializer.serving.inventory.StoredTables;
import dev.quern.materializer.serving.tier.LocalTier;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.state.StateDatabase;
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
  final ServingService router;
  final RefreshLog refreshLog;
  final Refresher refresher;
  final RequestedRefresh requestedRefresh;
  final RollupVerifier verifier;
  final Publisher publisher;
  final TableVerifier tableVerifier;
  final QueryHistory history;
  final UsageLedger ledger;
  final Advisor advisor;
  final OverrideStore controls;
  final DecisionLog decisions;
  final Overrides oversight;
  final BackgroundWork background;
  final Replica replica;
  final LeaderElection.Dependants dependants;

  Parts(
      StateDatabase state,
      @Nullable LeaderElection leadership,
      Warehouse unmetered,
      MaterializerConfig config,
      Clock clock,
      MaterializerEvents events) {
    var meter = new CostMeter();
    Warehouse warehouse = meter.around(unmetered);
    var writer = new SqlWriter(warehouse.connector().dialect());
    var joinChecks = new JoinChecks(writer, clock);
    var allowance = new ComputeBudget(state, config.advisor().dailyCompute(), clock);
    this.state = state;
    var sessions = new BackgroundSessions(warehouse);
    tables =
        new StoredTables(
            warehouse,
            state::projectId,
            leadership == null ? DropPolicy.AT_ONCE : leadership.dropRule());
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
        new ServingService(
            inventory,
            tables,
            sources,
            activity,
            joinChecks,
            new MatchProbes(warehouse, writer),
            new PendingChanges(warehouse, clock),
            tier,
            writer);
    refreshLog = new RefreshLog(state);
    var builder =
        new GenerationBuilder(inventory, tables, sources, sessions, joinChecks, refreshLog, writer);
    Consumer<RefreshRun> calibrate =
        new BaselineCalibration(new BaselineCosts(state), inventory, sources)::refreshed;
    refresher =
        new Refresher(
            inventory, builder, refreshLog, allowance, clock, calibrate.andThen(events::refreshed));
    requestedRefresh = new RequestedRefresh(refresher, config.maxConcurrentRefreshes());
    ledger = new UsageLedger(state, meter, new ServedAccounts(inventory), clock);
    history = new QueryHistory(state, ledger, config.audit(), clock);
    var sizer = new SizeEstimator(state, sources);
    var sampler = new SourceSampler(sessions, sources, allowance, writer, clock);
    controls = new OverrideStore(state, clock);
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
        new RollupVerifier(
            inventory, tables, sources, sessions, writer, scheduler::rebuildSoon, events::audited);
    tableVerifier = new TableVerifier(sources, sessions, joinChecks, writer, clock);
    var auditor = new SpotChecker(inventory, verifier, activity, allowance, clock);
    decisions = new DecisionLog(state, history::usage, clock);
    oversight =
        new Overrides(
            config.advisor().minQueries(), inventory, history, controls, decisions, clock);
    publisher = new Publisher(state, inventory, tables, sessions, activity, writer, clock);
    var pause = new PauseSwitch(state);
    background =
        new BackgroundWork(
            scheduler, advisor, oversight, auditor, inventory, sources, tier, publisher, sessions,
            pause, replica, config, events);
    dependants = new SharedControls(controls, background, history, inventory, activity, clock);
  }
}
