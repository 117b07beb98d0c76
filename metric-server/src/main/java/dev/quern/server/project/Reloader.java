package dev.quern.server.project;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Catalog;
import dev.quern.rewriter.view.Views;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.config.ProjectFiles;
import dev.quern.server.config.ProjectLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Loads the project again and again, on one thread; any thread may read the result. A load that
 * meets an outage changes nothing, so that no view breaks for it.
 */
final class Reloader {
  private static final System.Logger LOG = System.getLogger(Reloader.class.getName());

  private final Path dir;
  private final ProjectLoader loader;
  private final ProjectCompiler compiler;
  private final SlowEdits slowEdits;
  private final Catalog catalog;
  private final Consumer<Views> onLoad;
  private final Consumer<BrokenView> onBreak;
  private final ProjectConfig config;
  private volatile @Nullable Read latest;
  private volatile @Nullable Loaded loaded;
  private volatile Servable servable = new Servable(ProjectState.NOT_LOADED.views(), false);
  private volatile @Nullable String outage;

  private record Read(String stamp, ProjectFiles files) {}

  private record Loaded(Read read, RememberingCatalog tables, ProjectState state) {}

  /** The views that may answer now. They are partial if some wait for a load. */
  record Servable(Views views, boolean isPartial) {}

  Reloader(
      Path dir,
      ProjectLoader loader,
      ProjectConfig config,
      Catalog catalog,
      Consumer<Views> onLoad,
      Consumer<BrokenView> onBreak) {
    this.dir = dir;
    this.loader = loader;
    this.config = config;
    this.compiler = new ProjectCompiler(config);
    this.slowEdits = new SlowEdits(catalog, config);
    this.catalog = catalog;
    this.onLoad = onLoad;
    this.onBreak = onBreak;
  }

  /** Empty until the first load has ended. */
  Optional<ProjectState> state() {
    return Optional.ofNullable(loaded).map(Loaded::state);
  }

  /** Why the last load or look at the tables was given up, if it was. */
  Optional<String> outage() {
    return Optional.ofNullable(outage);
  }

  Servable servable() {
    return servable;
  }

  /** Looks at the files, and holds back at once the views that their edits concern. */
  boolean isBehindFiles() {
    String stamp = read().stamp();
    Loaded last = loaded;
    return last == null || !stamp.equals(last.read().stamp());
  }

  /** Reading needs no warehouse, so any thread may do it. */
  private Read read() {
    Read last = latest;
    return last != null && last.stamp().equals(ProjectLoader.stamp(dir)) ? last : readAgain();
  }

  private synchronized Read readAgain() {
    String stamp = ProjectLoader.stamp(dir);
    Read read = latest;
    if (read == null || !read.stamp().equals(stamp)) {
      read = new Read(stamp, loader.load(dir));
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

  private Servable servable(Loaded last, Read now) {
    Views views = last.state().views();
    Set<String> held =
        now.stamp().equals(last.read().stamp())
            ? Set.of()
            : PendingEdits.heldBack(views, last.read().files(), now.files(), config);
    return new Servable(held.isEmpty() ? views : views.awaiting(held), !held.isEmpty());
  }

  /** Loads if a project file has been added, edited or removed. */
  void followEdits() {
    if (isBehindFiles()) {
      unlessOutage(this::loadEdits);
    }
  }

  /** Loads if a source table has appeared, gone or changed its columns. */
  void followTables() {
    Loaded last = loaded;
    if (last != null) {
      unlessOutage(() -> last.tables().updated().ifPresent(tables -> load(ready(), tables)));
    }
  }

  /** A remote catalog is spared, unless an edit seems broken: it may use a new column. */
  private void loadEdits() {
    Loaded last = loaded;
    Read read = ready();
    if (last != null && read.stamp().equals(last.read().stamp())) {
      return;
    }
    if (last == null || config.warehouse().connector().isEmbedded()) {
      load(read, new RememberingCatalog(catalog));
    } else {
      Loaded next = compile(read, last.tables().successor());
      boolean sound = next.state().brokenViews().isEmpty();
      publish(
          sound ? next : next.tables().updated().map(tables -> compile(read, tables)).orElse(next));
    }
  }

  /**
   * The files without the edits that wait for large data files. Their stamp is then not that of the
   * folder, so those views stay held back and are tried again.
   */
  private Read ready() {
    Read read = read();
    Loaded last = loaded;
    if (last == null || !CatalogPace.of(config.warehouse()).editsHoldBack()) {
      return read;
    }
    Set<String> edited = PendingEdits.edited(last.read().files(), read.files());
    Set<String> slow = slowEdits.among(edited, read.files());
    if (slow.isEmpty()) {
      return read;
    }
    edited.removeAll(slow);
    // A policy may have moved from a view's source to the view, and must not drop out in between.
    Views views = last.state().views();
    boolean inseparable =
        slow.stream()
            .flatMap(name -> views.find(name).stream())
            .anyMatch(view -> PendingEdits.isBuiltOnAny(view, edited, views));
    return edited.isEmpty() || inseparable
        ? last.read()
        : new Read(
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

  private void load(Read read, RememberingCatalog tables) {
    publish(compile(read, tables));
  }

  private Loaded compile(Read read, RememberingCatalog tables) {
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
    List<String> known = before.map(ProjectState::warnings).orElse(List.of());
    next.state().warnings().stream()
        .filter(warning -> !known.contains(warning))
        .forEach(warning -> LOG.log(WARNING, warning.replaceAll("\\p{Cntrl}", " ")));
  }
}
