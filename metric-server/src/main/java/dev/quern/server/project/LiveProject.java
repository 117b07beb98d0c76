package dev.quern.server.project;

import dev.quern.model.access.Identity;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Catalog;
import dev.quern.model.view.ModelSettings;
import dev.quern.model.view.Snippet;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.config.ProjectLoader;
import dev.quern.server.engine.DaemonThreads;
import dev.quern.server.engine.SharedTask;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The views being served, which follow edits to their files and changes to their tables. Loading
 * has a thread of its own, so that a slow catalog holds up only the requests that need it.
 */
public final class LiveProject implements AutoCloseable {
  /** With up to this many views, checking the files on each request costs too little to notice. */
  private static final int MAX_VIEWS_CHECKED_PER_REQUEST = 20;

  /** These errors may go away once the views are reloaded. */
  private static final Set<ErrorCode> RETRYABLE =
      Set.of(ErrorCode.INVALID_DEFINITION, ErrorCode.UNKNOWN_VIEW, ErrorCode.UNKNOWN_COLUMN);

  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(DaemonThreads.named("quern-loader"));
  private final Reloader reloader;
  private final SharedTask edits;
  private final SharedTask tables;
  private final FileCheckLimiter fileChecks = new FileCheckLimiter();
  private final ReloadPolicy policy;
  private final Clock clock;
  private volatile Instant tablesCheckedAt;
  private volatile boolean inUse;

  /**
   * Loads the project. {@code onLoad} sees each set of views before any request does, and {@code
   * onBreak} sees each view that has new faults.
   */
  public LiveProject(
      ProjectLoader loader,
      ProjectConfig config,
      Catalog catalog,
      Consumer<Views> onLoad,
      Consumer<BrokenView> onBreak,
      Clock clock) {
    this.reloader = new Reloader(loader, config, catalog, onLoad, onBreak);
    this.edits = new SharedTask(thread, reloader::reloadFiles);
    this.tables = new SharedTask(thread, reloader::reloadTables);
    this.policy = ReloadPolicy.of(config.warehouse());
    this.clock = clock;
    this.tablesCheckedAt = clock.instant();
    edits.request().await(policy.startWait());
  }

  /** Returns what was last loaded, without checking files or tables. It is empty at first. */
  public ProjectState lastLoaded() {
    return reloader.state().orElse(ProjectState.NOT_LOADED);
  }

  public Map<Snippet, ModelSettings> modelSettings() {
    return reloader.modelSettings();
  }

  /** Returns whether the project's files, as they are now, have yet to be loaded. */
  public boolean isLoading() {
    return reloader.isBehindFiles();
  }

  /** Returns the state after a brief check of the files, and of the tables if a view is broken. */
  public ProjectState inspect() {
    reloadFiles(policy.briefWait());
    recheckBrokenViews(policy.briefWait());
    return lastLoaded();
  }

  /**
   * Loads any edits to the files, before work on the whole project.
   *
   * @throws QuernException with {@code WAREHOUSE_UNAVAILABLE} if no views have been loaded yet
   */
  public void requireViews() {
    if (reloader.state().isEmpty() || policy.holdsBackAllEdits()) {
      do {
        awaitEdits();
      } while (policy.holdsBackAllEdits() && reloader.servable().isPartial());
    } else {
      reloadFiles(policy.briefWait());
    }
  }

  /** Waits for the first load, but only briefly for later edits. */
  public void awaitFirstLoad() {
    if (reloader.state().isEmpty()) {
      awaitEdits();
    }
    inspect();
  }

  /** Returns the views to list. One that is slow to load is left out until it has loaded. */
  public Views listViews() {
    awaitFirstLoad();
    return reloader.servable().views();
  }

  /** Applies {@code use} to the views, and retries after a reload if they may be out of date. */
  public <T> T withViews(Function<Views, T> use) {
    inUse = true;
    if (lastLoaded().views().size() <= MAX_VIEWS_CHECKED_PER_REQUEST && fileChecks.tryAcquire()) {
      reloadFiles(policy.holdsBackAllEdits() ? Duration.ZERO : policy.briefWait());
    }
    for (boolean isFirst = true; ; isFirst = false) {
      Reloader.Servable now = reloader.servable();
      try {
        return use.apply(now.views());
      } catch (QuernException e) {
        boolean isUnserved = e.code() == ErrorCode.INVALID_DEFINITION;
        if (isUnserved && now.isPartial() && Views.isStillLoading(e)) {
          awaitEdits();
        } else if (!RETRYABLE.contains(e.code()) || !isFirst) {
          throw e;
        } else if (isUnserved || !policy.holdsBackAllEdits()) {
          awaitEdits();
          recheckBrokenViews(policy.fullWait());
        } else {
          // A misspelt name must not wait for another view's files.
          inspect();
        }
      }
    }
  }

  public MetricView view(String name) {
    return withViews(views -> views.get(name));
  }

  /** Returns a view with the viewer's policies applied. */
  public MetricView view(String name, Identity viewer) {
    return withViews(views -> views.seenBy(viewer).get(name));
  }

  /** Polls the files, and also the tables if the project has been used since their last check. */
  public void poll() {
    reloadFiles(policy.briefWait());
    if (inUse && tablesAreDue(policy.routineInterval())) {
      inUse = false;
      checkTables().awaitUntilAge(policy.briefWait());
    }
  }

  /** Reloads, since a source table is known to have changed its columns. */
  public void reloadTables() {
    requireSuccess(checkTables());
  }

  private void reloadFiles(Duration wait) {
    if (reloader.isBehindFiles()) {
      edits.request().awaitUntilAge(wait);
    }
  }

  private void awaitEdits() {
    if (reloader.isBehindFiles()) {
      requireSuccess(edits.request());
    }
  }

  private void recheckBrokenViews(Duration wait) {
    if (!lastLoaded().brokenViews().isEmpty() && tablesAreDue(policy.repairInterval())) {
      checkTables().awaitUntilAge(wait);
    }
  }

  private boolean tablesAreDue(Duration interval) {
    return Duration.between(tablesCheckedAt, clock.instant()).abs().compareTo(interval) >= 0;
  }

  private SharedTask.Run checkTables() {
    tablesCheckedAt = clock.instant();
    return tables.request();
  }

  private void requireSuccess(SharedTask.Run load) {
    if (!load.await(policy.fullWait()) || reloader.outage().isPresent()) {
      String cause = reloader.outage().orElse("the warehouse is slow to describe their tables");
      throw new QuernException(
          ErrorCode.WAREHOUSE_UNAVAILABLE, "the views cannot be loaded yet: " + cause);
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
