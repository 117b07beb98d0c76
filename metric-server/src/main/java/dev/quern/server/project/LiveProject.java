package dev.quern.server.project;

import dev.quern.model.access.Identity;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Catalog;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.config.ProjectLoader;
import dev.quern.server.engine.DaemonThreads;
import dev.quern.server.engine.SharedTask;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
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
  /** Up to here, looking at the files costs a request too little to notice. */
  private static final int MAX_VIEWS_CHECKED_PER_REQUEST = 20;

  /** Failures that a newer version of the views may not have. */
  private static final Set<ErrorCode> MENDABLE =
      Set.of(ErrorCode.INVALID_DEFINITION, ErrorCode.UNKNOWN_VIEW, ErrorCode.UNKNOWN_COLUMN);

  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(DaemonThreads.named("quern-loader"));
  private final Reloader reloader;
  private final SharedTask edits;
  private final SharedTask tables;
  private final LookRation looks = new LookRation();
  private final CatalogPace pace;
  private final Clock clock;
  private volatile Instant tablesAskedAt;
  private volatile boolean inUse;

  /** Loads the project. {@code onLoad} is given each set of views before any request is. */
  public LiveProject(
      Path dir,
      ProjectLoader loader,
      ProjectConfig config,
      Catalog catalog,
      Consumer<Views> onLoad,
      Clock clock) {
    this(dir, loader, config, catalog, onLoad, view -> {}, clock);
  }

  /** {@code onBreak} is given each view that has faults which it did not have before. */
  public LiveProject(
      Path dir,
      ProjectLoader loader,
      ProjectConfig config,
      Catalog catalog,
      Consumer<Views> onLoad,
      Consumer<BrokenView> onBreak,
      Clock clock) {
    this.reloader = new Reloader(dir, loader, config, catalog, onLoad, onBreak);
    this.edits = new SharedTask(thread, reloader::followEdits);
    this.tables = new SharedTask(thread, reloader::followTables);
    this.pace = CatalogPace.of(config.warehouse());
    this.clock = clock;
    this.tablesAskedAt = clock.instant();
    edits.request().await(pace.startWait());
  }

  /** What was last loaded, without a look at files or tables. No views if nothing was. */
  public ProjectState lastLoaded() {
    return reloader.state().orElse(ProjectState.NOT_LOADED);
  }

  /** Whether the project's files, as they are now, have yet to be loaded. */
  public boolean isLoading() {
    return reloader.isBehindFiles();
  }

  /** The state after a brief look at the files, and at the tables too if a view is broken. */
  public ProjectState inspect() {
    followEdits(pace.briefWait());
    lookForRepairs(pace.briefWait());
    return lastLoaded();
  }

  /**
   * Takes in edits to the files, for work on the whole project.
   *
   * @throws QuernException with {@code WAREHOUSE_UNAVAILABLE} if no views have been loaded yet
   */
  public void requireViews() {
    if (reloader.state().isEmpty() || pace.editsHoldBack()) {
      do {
        awaitEdits();
      } while (pace.editsHoldBack() && reloader.servable().isPartial());
    } else {
      followEdits(pace.briefWait());
    }
  }

  /** Like {@link #requireViews}, but does not wait for an edit that is slow to load. */
  public void inspectLoaded() {
    if (reloader.state().isEmpty()) {
      awaitEdits();
    }
    inspect();
  }

  /** The views to list. One that is slow to load is left out until it has. */
  public Views listed() {
    inspectLoaded();
    return reloader.servable().views();
  }

  /** Applies {@code use} to the views, again if it failed on ones that are out of date. */
  public <T> T withViews(Function<Views, T> use) {
    inUse = true;
    if (lastLoaded().views().size() <= MAX_VIEWS_CHECKED_PER_REQUEST && looks.take()) {
      followEdits(pace.editsHoldBack() ? Duration.ZERO : pace.briefWait());
    }
    for (boolean isFirst = true; ; isFirst = false) {
      Reloader.Servable now = reloader.servable();
      try {
        return use.apply(now.views());
      } catch (QuernException e) {
        boolean isUnserved = e.code() == ErrorCode.INVALID_DEFINITION;
        if (isUnserved && now.isPartial() && Views.isAwaited(e)) {
          awaitEdits();
        } else if (!MENDABLE.contains(e.code()) || !isFirst) {
          throw e;
        } else if (isUnserved || !pace.editsHoldBack()) {
          awaitEdits();
          lookForRepairs(pace.fullWait());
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

  /** The view as someone sees it. */
  public MetricView view(String name, Identity viewer) {
    return withViews(views -> views.seenBy(viewer).get(name));
  }

  /** To be called at intervals. Looks at no table unless the project has been used since. */
  public void keepUp() {
    followEdits(pace.briefWait());
    if (inUse && tablesAreDue(pace.routineGap())) {
      inUse = false;
      askTables().awaitUntilAge(pace.briefWait());
    }
  }

  /** Reloads, since a source table is known to have changed its columns. */
  public void followTables() {
    if (!askTables().await(pace.fullWait()) || reloader.outage().isPresent()) {
      throw unavailable();
    }
  }

  private void followEdits(Duration wait) {
    if (reloader.isBehindFiles()) {
      edits.request().awaitUntilAge(wait);
    }
  }

  private void awaitEdits() {
    if (reloader.isBehindFiles()) {
      boolean ended = edits.request().await(pace.fullWait());
      if (!ended || reloader.outage().isPresent()) {
        throw unavailable();
      }
    }
  }

  private void lookForRepairs(Duration wait) {
    if (!lastLoaded().brokenViews().isEmpty() && tablesAreDue(pace.repairGap())) {
      askTables().awaitUntilAge(wait);
    }
  }

  private boolean tablesAreDue(Duration gap) {
    return Duration.between(tablesAskedAt, clock.instant()).abs().compareTo(gap) >= 0;
  }

  private SharedTask.Run askTables() {
    tablesAskedAt = clock.instant();
    return tables.request();
  }

  private QuernException unavailable() {
    return new QuernException(
        ErrorCode.WAREHOUSE_UNAVAILABLE,
        "the views cannot be loaded yet: "
            + reloader.outage().orElse("the warehouse is slow to describe their tables"));
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
