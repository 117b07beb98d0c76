package dev.quern.materializer;

import dev.quern.history.HistoryEntry;
import dev.quern.history.QueryRecord;
import dev.quern.history.auditlog.AuditEvent;
import dev.quern.history.auditlog.AuditFilter;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.history.auditlog.AuditPage;
import dev.quern.history.auditlog.ServedVersion;
import dev.quern.history.usage.Balance;
import dev.quern.history.usage.UsageAccount;
import dev.quern.history.usage.UsageReport;
import dev.quern.materializer.advisor.BudgetUse;
import dev.quern.materializer.advisor.LogAdvisor;
import dev.quern.materializer.advisor.decisions.AdvisorReport;
import dev.quern.materializer.advisor.decisions.Decision;
import dev.quern.materializer.advisor.overrides.OverrideAction;
import dev.quern.materializer.advisor.overrides.Veto;
import dev.quern.materializer.refresh.Rebuild;
import dev.quern.materializer.refresh.RefreshProgress;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.verification.TableVerdict;
import dev.quern.materializer.refresh.verification.TableVerifier;
import dev.quern.materializer.refresh.verification.Verdict;
import dev.quern.materializer.serving.CacheValidator;
import dev.quern.materializer.serving.ReadOptions;
import dev.quern.materializer.serving.Reading;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.model.access.Identity;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.compare.Sides;
import dev.quern.rewriter.plan.Plan;
import dev.quern.rewriter.routing.ServedRoute;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.state.MaterializationKey;
import dev.quern.state.StateConfig;
import dev.quern.state.StateDatabase;
import dev.quern.state.StateFolder;
import dev.quern.warehouse.Connector;
import dev.quern.warehouse.Warehouse;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Everything between a plan and its rows: freshness, routing, refresh, history and the advisor. */
public final class Materializer implements AutoCloseable {
  private final Parts parts;

  private Materializer(Parts parts) {
    this.parts = parts;
  }

  /**
   * Opens or creates the state, in {@code stateDir} unless it is shared, and clears up after a
   * crash. The caller closes the warehouse, after this.
   */
  public static Materializer open(
      Path stateDir,
      Warehouse warehouse,
      MaterializerConfig config,
      Clock clock,
      MaterializerEvents events) {
    StateConfig shared = config.state();
    StateDatabase state =
        shared == null ? StateDatabase.open(stateDir) : StateDatabase.shared(shared);
    LeaderElection leadership = shared == null ? null : new LeaderElection(shared, state);
    Materializer opened;
    try {
      if (shared == null && !warehouse.connector().isEmbedded()) {
        StateFolder.claim(stateDir, state);
      }
      opened = new Materializer(new Parts(state, leadership, warehouse, config, clock, events));
    } catch (RuntimeException failure) {
      state.close();
      throw failure;
    }
    if (leadership != null) {
      opened.join(leadership, warehouse.connector());
    }
    return opened;
  }

  private void join(LeaderElection leadership, Connector engine) {
    try {
      leadership.start(parts.inventory, parts.dependants);
      if (engine.isEmbedded()
          && parts.replica.standing() == ReplicaRole.FOLLOWER
          && !leadership.awaitLead()) {
        throw new QuernException(
            ErrorCode.INVALID_REQUEST,
            "another server uses this state database, and the embedded engine cannot be shared; stop it, or use a warehouse that has a server of its own");
      }
    } catch (RuntimeException failure) {
      close();
      throw failure;
    }
  }

  public Replica replica() {
    return parts.replica;
  }

  /** Writes the queries recorded so far, so that the leader knows of them. */
  public void shareHistory() {
    parts.history.share();
  }

  /** Sets the views to work for: at start, and on every reload. Builds nothing itself. */
  public void serve(Views views) {
    for (MetricView view : views.all()) {
      if (parts.inventory.views().find(view.name()).isEmpty()) {
        parts.activity.touch(view);
      }
    }
    parts.inventory.serve(views);
    parts.publisher.serve(views);
    parts.history.versions().serve(views.all().stream().map(MetricView::definition).toList());
  }

  /** Starts refreshing on change or schedule, and advising on the configured interval. */
  public void startBackgroundWork() {
    parts.background.start();
  }

  /**
   * Cancels background work and starts none until {@link #resume}, even after a restart. Requests
   * are still carried out.
   */
  public void pause() {
    parts.background.pause();
  }

  public void resume() {
    parts.background.resume();
  }

  public boolean isPaused() {
    return parts.background.isPaused();
  }

  /**
   * Checks freshness, routes each aggregation, and holds the chosen tables until the reading is
   * closed.
   *
   * @throws dev.quern.model.error.QuernException with {@code SOURCE_CHANGED} if a source's columns
   *     are no longer those that the view was compiled with. {@link
   *     MaterializerEvents#sourceColumnsChanged} has been called by then: plan and read again.
   */
  public Reading read(Plan plan, ReadOptions options) {
    return parts.router.read(plan, options);
  }

  /** The routes of an earlier reading, as of now, if its answer still holds. It never waits. */
  public Optional<List<ServedRoute>> renew(CacheValidator receipt) {
    return parts.router.renew(receipt);
  }

  /** The memory that the local tier's copies take. */
  public long localBytes() {
    return parts.tier.bytes();
  }

  /** Makes the local tier's copies now, as background work does several times a second. */
  public void fillLocalTier() {
    parts.tier.fill();
  }

  /** Adds a query to the history without waiting. Cached answers and failures belong there too. */
  public void record(QueryRecord query) {
    parts.history.record(query);
  }

  /** Adds to the audit trail without waiting. A query that has been recorded is there already. */
  public void record(AuditEvent event) {
    parts.history.record(event);
  }

  public AuditPage audit(AuditFilter filter) {
    return parts.history.audit(filter);
  }

  /** How many entries the audit trail has lost since the start. */
  public long droppedFromAudit(AuditKind kind) {
    return parts.history.droppedSinceStart(kind);
  }

  /** The versions of a view's definition that have been served, the latest first. */
  public List<ServedVersion> versions(String viewName) {
    return parts.history.versions().of(viewName);
  }

  /**
   * Refreshes each materialization of a view and waits for all. One that fails does not stop the
   * others: its run has a {@link RefreshRun#failure()}.
   */
  public List<RefreshRun> refresh(String viewName, RefreshRequest request) {
    parts.replica.requireLead();
    MetricView view = parts.inventory.views().get(viewName);
    parts.activity.touch(view);
    parts.sources.expire(view.tables().keySet());
    return parts.requestedRefresh.run(parts.inventory.of(view), request).stream()
        .map(this::published)
        .toList();
  }

  private RefreshRun published(RefreshRun run) {
    return run.failure() != null
        ? run
        : parts
            .publisher
            .publishNow(new MaterializationKey(run.view(), run.materialization()))
            .map(run::failedBy)
            .orElse(run);
  }

  /** Compares each materialization of a view with its source. */
  public List<Verdict> verify(String viewName) {
    parts.replica.requireLead();
    return parts.inventory.of(parts.inventory.views().get(viewName)).stream()
        .map(parts.verifier::verify)
        .toList();
  }

  /** Compares a table with what a view gives from its sources. */
  public TableVerdict verify(MetricView view, Sides sides, TableVerifier.Rules rules) {
    return parts.tableVerifier.verify(view, sides, rules);
  }

  /** What serving these views instead would build, rebuild and drop. Changes nothing. */
  public List<Rebuild> foresee(Views next) {
    return Rebuild.foresee(parts.inventory.all(), next, parts.refreshLog.latest(Integer.MAX_VALUE));
  }

  /** Runs the advisor on every query recorded so far, and waits for what it builds. */
  public AdvisorReport advise() {
    parts.replica.requireLead();
    return parts.background.advise();
  }

  public Optional<BudgetUse> budgetUse() {
    return parts.advisor.budgetUse();
  }

  public LogAdvisor logAdvisor() {
    return parts.advisor;
  }

  /** The latest decisions of the advisor and of operators, newest first. */
  public List<Decision> decisions(int limit) {
    return parts.decisions.latest(limit);
  }

  /** Overrules the advisor. The view is needed only where several have a rollup of that name. */
  public Decision carryOut(OverrideAction order, String rollup, @Nullable String view) {
    parts.replica.requireLead();
    return parts.oversight.carryOut(order, rollup, view);
  }

  /** What the advisor may not build, oldest first. */
  public List<Veto> vetoes() {
    return parts.controls.vetoes();
  }

  /** What is known of every materialization, without asking the sources. */
  public List<MaterializationStatus> materializations() {
    Map<MaterializationKey, Long> hits = parts.history.hits();
    return parts.inventory.all().stream()
        .map(found -> status(found, hits.getOrDefault(found.key(), 0L)))
        .toList();
  }

  /** What counts against the advisor's budget. */
  public long automaticBytes() {
    return parts.inventory.automaticBytes();
  }

  /** The latest queries, newest first. */
  public List<HistoryEntry> history(int limit) {
    return parts.history.latest(limit);
  }

  /** The same for an admin. Others get only their own. */
  public List<HistoryEntry> history(int limit, Identity reader) {
    return reader.isAdmin() ? history(limit) : parts.history.latestOf(reader.name(), limit);
  }

  /** The latest refresh runs, newest first. */
  public List<RefreshRun> refreshes(int limit) {
    return parts.refreshLog.latest(limit);
  }

  /** Queries, costs and savings over the last 30 days. */
  public UsageReport usage() {
    return parts.history.usage();
  }

  /** Totals since the start, of what exists now. They lag by a moment, and read no database. */
  public Map<UsageAccount, Balance> runningTotals() {
    return parts.ledger.sinceStart();
  }

  /** One round of the background refresh, on the calling thread. */
  void refreshWhatIsDue() {
    parts.background.refreshWhatIsDue();
  }

  /** Drops the tables that nobody holds, as background work does. */
  void sweep() {
    parts.inventory.sweep();
  }

  private MaterializationStatus status(Materialization materialization, long hits) {
    RefreshProgress progress = parts.refresher.progress(materialization);
    Optional<RefreshRun.Failure> unpublished = parts.publisher.failure(materialization.key());
    if (progress instanceof RefreshProgress.Idle && unpublished.isPresent()) {
      progress = new RefreshProgress.Failed(unpublished.get().message(), 1, Instant.EPOCH);
    }
    return MaterializationStatus.of(materialization, hits, progress, parts.sources, parts.controls);
  }

  @Override
  public void close() {
    parts.background.stop();
    parts.refresher.stop();
    parts.tier.close();
    parts.history.close();
    parts.tables.dropUnheld();
    parts.replica.leave();
    parts.state.close();
  }
}
