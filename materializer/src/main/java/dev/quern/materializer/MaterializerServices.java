package dev.quern.materializer;

import dev.quern.history.QueryHistory;
import dev.quern.history.usage.CostMeter;
import dev.quern.history.usage.UsageLedger;
import dev.quern.materializer.advisor.AdvisorService;
import dev.quern.materializer.refresh.RefreshService;
import dev.quern.materializer.refresh.runs.ComputeBudget;
import dev.quern.materializer.serving.ServingService;
import dev.quern.materializer.serving.inventory.DropPolicy;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.MaterializationStore;
import dev.quern.materializer.serving.inventory.StoredTables;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.state.StateConfig;
import dev.quern.state.StateDatabase;
import dev.quern.state.StateFolder;
import dev.quern.warehouse.Connector;
import dev.quern.warehouse.Warehouse;
import java.nio.file.Path;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** Opens and closes the services of one project. A caller takes only the one that it needs. */
public final class MaterializerServices implements AutoCloseable {
  private final StateDatabase state;
  private final Replica replica;
  private final ServingService serving;
  private final RefreshService refresh;
  private final AdvisorService advisor;
  private final QueryHistory history;
  private final BackgroundWork background;

  private MaterializerServices(
      StateDatabase state,
      @Nullable LeaderElection election,
      Warehouse unmetered,
      MaterializerConfig config,
      Clock clock,
      MaterializerEvents events) {
    var meter = new CostMeter();
    Warehouse warehouse = meter.around(unmetered);
    var tables =
        new StoredTables(
            warehouse,
            state::projectId,
            election == null ? DropPolicy.AT_ONCE : election.dropPolicy());
    Inventory inventory =
        election == null
            ? Inventory.recover(new MaterializationStore(state), tables, clock)
            : new Inventory(tables, clock);
    var ledger = new UsageLedger(state, meter, new ServedAccounts(inventory), clock);
    var budget = new ComputeBudget(state, config.advisor().dailyCompute(), clock);

    this.state = state;
    replica = election == null ? Replica.ALONE : election;
    serving =
        new ServingService(
            warehouse, inventory, config.localTierBytes(), events::sourceColumnsChanged, clock);
    refresh =
        new RefreshService(state, serving, budget, config.maxConcurrentRefreshes(), events, clock);
    history = new QueryHistory(state, ledger, config.audit(), clock);
    advisor =
        new AdvisorService(
            config.advisor(), state, serving, refresh, history, budget, events, clock);
    background =
        new BackgroundWork(serving, refresh, advisor, new PauseSwitch(state), replica, config);
  }

  /**
   * Opens or creates the state, in {@code stateDir} unless it is shared, and clears up after a
   * crash. The caller closes the warehouse, after closing this.
   */
  public static MaterializerServices open(
      Path stateDir,
      Warehouse warehouse,
      MaterializerConfig config,
      Clock clock,
      MaterializerEvents events) {
    StateConfig shared = config.state();
    StateDatabase state =
        shared == null ? StateDatabase.open(stateDir) : StateDatabase.shared(shared);
    LeaderElection election = shared == null ? null : new LeaderElection(shared, state);
    MaterializerServices opened;
    try {
      if (shared == null && !warehouse.connector().isEmbedded()) {
        StateFolder.claim(stateDir, state);
      }
      opened = new MaterializerServices(state, election, warehouse, config, clock, events);
    } catch (RuntimeException failure) {
      state.close();
      throw failure;
    }
    if (election != null) {
      opened.join(election, warehouse.connector(), clock);
    }
    return opened;
  }

  private void join(LeaderElection election, Connector engine, Clock clock) {
    try {
      election.start(
          serving.inventory(),
          new ReplicaSync(serving, advisor.overrides(), background, history, clock));
      if (engine.isEmbedded() && replica.role() == ReplicaRole.FOLLOWER && !election.awaitLead()) {
        throw new QuernException(
            ErrorCode.INVALID_REQUEST,
            "another server uses this state database, and the embedded engine cannot be shared; stop it, or use a warehouse that has a server of its own");
      }
    } catch (RuntimeException failure) {
      close();
      throw failure;
    }
  }

  /** Sets the views to work for, at the start and on every reload. It builds nothing itself. */
  public void serve(Views views) {
    serving.serve(views);
    refresh.publisher().serve(views);
    history.auditLog().versions().serve(views.all().stream().map(MetricView::definition).toList());
  }

  public ServingService serving() {
    return serving;
  }

  public RefreshService refresh() {
    return refresh;
  }

  public AdvisorService advisor() {
    return advisor;
  }

  public QueryHistory history() {
    return history;
  }

  public BackgroundWork background() {
    return background;
  }

  public Replica replica() {
    return replica;
  }

  public MaterializationStatuses statuses() {
    return new MaterializationStatuses(serving, refresh, advisor.overrides(), history);
  }

  @Override
  public void close() {
    background.stop();
    refresh.stop();
    serving.localTier().close();
    history.close();
    serving.inventory().tables().dropUnheld();
    replica.leave();
    state.close();
  }
}
