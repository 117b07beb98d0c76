package dev.quern.server.project;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Catalog;
import dev.quern.model.view.ModelSettings;
import dev.quern.model.view.Snippet;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.config.ProjectFiles;
import dev.quern.server.config.ProjectLoader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reloads the project on one thread, and publishes the result for any thread to read. A load that
 * meets a warehouse outage changes nothing, so an outage breaks no view.
 */
final class Reloader {
  private static final System.Logger LOG = System.getLogger(Reloader.class.getName());

  private final ProjectLoader loader;
  private final ProjectCompiler compiler;
  private final SlowTableProbe slowTables;
  private final Catalog catalog;
  private final Consumer<Views> onLoad;
  private final Consumer<BrokenView> onBreak;
  private final ProjectConfig config;
  private final boolean holdsBackAllEdits;
  private volatile @Nullable FileSnapshot latest;
  private volatile @Nullable Loaded loaded;
  private volatile Servable servable = new Servable(ProjectState.NOT_LOADED.views(), false);
  private volatile @Nullable String outage;

  private record FileSnapshot(String stamp, ProjectFiles files) {}

  private record Loaded(FileSnapshot read, CachingCatalog tables, ProjectState state) {}

  /** The views that may answer now. They are partial if some wait for a load. */
  record Servable(Views views, boolean isPartial) {}

  Reloader(
      ProjectLoader loader,
      ProjectConfig config,
      Catalog catalog,
      Consumer<Views> onLoad,
      Consumer<BrokenView> onBreak) {

    this.loader = loader;
    this.config = config;
    this.holdsBackAllEdits = ReloadPolicy.of(config.warehouse()).holdsBackAllEdits();
    this.compiler = new ProjectCompiler(config);
    this.slowTables = new SlowTableProbe(catalog, config);
    this.catalog = catalog;
    this.onLoad = onLoad;
    this.onBreak = onBreak;
  }

  /** Returns the last load's state, or empty until the first load has ended. */
  Optional<ProjectState> state() {
    return Optional.ofNullable(loaded).map(Loaded::state);
  }

  /** Returns why the last load or check of the tables failed, if it did. */
  Optional<String> outage() {
    return Optional.ofNullable(outage);
  }

  /** Returns the models' settings as the files have them now. */
  Map<Snippet, ModelSettings> modelSettings() {
    return read().files().config().models();
  }

  Servable servable() {
    return servable;
  }

  /** Returns whether the files differ from those loaded, and at once holds back edited views. */
  boolean isBehindFiles() {
    String stamp = read().stamp();
    Loaded last = loaded;
    return last == null || !stamp.equals(last.read().stamp());
  }

  /** Returns the files as they are now. This needs no warehouse, so any thread may call it. */
  private FileSnapshot read() {
    FileSnapshot last = latest;
    return last != null && last.stamp().equals(loader.stamp()) ? last : readAgain();
  }

  private synchronized FileSnapshot readAgain() {
    String stamp = loader.stamp();
    FileSnapshot read = latest;
    if (read == null || !read.stamp().equals(stamp)) {
      read = new FileSnapshot(stamp, loader.load());
      Loaded last = loaded;
      if (last != null) {
        servable = servable(last, read);
      }
      latest = read;
    }
    return read;
  }

  private synchronized void serve(Loaded next) {
    servable = servable(next, requireNonNull(latest));
    loaded = next;
  }

  private Servable servable(Loaded last, FileSnapshot now) {
    Views views = last.state().views();
    Set<String> held =
        now.stamp().equals(last.read().stamp())
            ? Set.of()
            : heldBack(views, last.read().files(), now.files());
    return new Servable(held.isEmpty() ? views : views.withLoading(held), !held.isEmpty());
  }

  /**
   * Returns the views that must not answer until newer files have loaded: the new and edited ones,
   * and those built on them. A remote warehouse may be down for long, so there an edited view keeps
   * answering if its policies are sure to be unchanged.
   */
  private Set<String> heldBack(Views views, ProjectFiles before, ProjectFiles now) {
    Set<String> held = now.editedSince(before);
    if (!holdsBackAllEdits) {
      var edits = new PolicyChangeDetector(views.all(), now, config.limits().yaml());
      held.removeIf(name -> views.find(name).filter(view -> !edits.mayChange(view)).isPresent());
    }
    for (MetricView view : views.all()) {
      if (isBuiltOnAny(view, held, views)) {
        held.add(view.name());
      }
    }
    return held;
  }

  private static boolean isBuiltOnAny(MetricView view, Set<String> names, Views views) {
    return views.under(view).stream().anyMatch(names::contains);
  }

  /** Loads if a project file has been added, edited or removed. */
  void reloadFiles() {
    if (isBehindFiles()) {
      unlessOutage(this::loadEdits);
    }
  }

  /** Loads if a source table has appeared, gone or changed its columns. */
  void reloadTables() {
    Loaded last = loaded;
    if (last != null) {
      unlessOutage(
          () -> last.tables().updated().ifPresent(tables -> publish(compile(loadable(), tables))));
    }
  }

  /** Reuses a remote catalog's schemas, unless a view breaks, since it may use a new column. */
  private void loadEdits() {
    Loaded last = loaded;
    FileSnapshot read = loadable();
    if (last != null && read.stamp().equals(last.read().stamp())) {
      return;
    }
    if (last == null || config.warehouse().connector().isEmbedded()) {
      publish(compile(read, new CachingCatalog(catalog)));
    } else {
      Loaded next = compile(read, last.tables().successor());
      boolean valid = next.state().brokenViews().isEmpty();
      publish(
          valid ? next : next.tables().updated().map(tables -> compile(read, tables)).orElse(next));
    }
  }

  /**
   * Returns the files without the edits that wait for large data files. The stamp then differs from
   * the folder's, so those views stay held back and are tried again.
   */
  private FileSnapshot loadable() {
    FileSnapshot read = read();
    Loaded last = loaded;
    if (last == null || !holdsBackAllEdits) {
      return read;
    }
    Set<String> edited = read.files().editedSince(last.read().files());
    Set<String> slow = slowTables.slowViews(edited, read.files());
    if (slow.isEmpty()) {
      return read;
    }
    edited.removeAll(slow);
    // A policy may have moved from a view's source to the view, and must not drop out in between.
    Views views = last.state().views();
    boolean inseparable =
        slow.stream()
            .flatMap(name -> views.find(name).stream())
            .anyMatch(view -> isBuiltOnAny(view, edited, views));
    return edited.isEmpty() || inseparable
        ? last.read()
        : new FileSnapshot(
            read.stamp() + " without " + slow, read.files().withEarlier(slow, last.read().files()));
  }

  private void unlessOutage(Runnable work) {
    try {
      work.run();
      outage = null;
    } catch (QuernException e) {
      if (e.code() != ErrorCode.WAREHOUSE_UNAVAILABLE) {
        throw e;
      }
      outage = e.getMessage();
    }
  }

  private Loaded compile(FileSnapshot read, CachingCatalog tables) {
    return new Loaded(read, tables, compiler.compile(read.files(), tables));
  }

  private void publish(Loaded next) {
    Optional<ProjectState> before = state();
    onLoad.accept(next.state().views());
    List<BrokenView> wereBroken = before.map(ProjectState::brokenViews).orElse(List.of());
    next.state().brokenViews().stream().filter(view -> !wereBroken.contains(view)).forEach(onBreak);
    serve(next);
    if (before.isPresent() || outage != null) {
      LOG.log(INFO, "Reloaded the project; views served: " + next.state().views().all().size());
    }
    List<String> known = before.map(ProjectState::logLines).orElse(List.of());
    next.state().logLines().stream()
        .filter(warning -> !known.contains(warning))
        .forEach(warning -> LOG.log(WARNING, warning.replaceAll("\\p{Cntrl}", " ")));
  }
}
