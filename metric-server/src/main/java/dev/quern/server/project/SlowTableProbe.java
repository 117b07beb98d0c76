package dev.quern.server.project;

import dev.quern.model.table.Catalog;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.model.view.ViewDefinition;
import dev.quern.rewriter.compile.ViewCompiler;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.config.ProjectFiles;
import dev.quern.server.engine.DaemonThreads;
import dev.quern.server.engine.SharedTask;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;

/**
 * Finds the edited views whose data files are still being scanned for their schema. Only the
 * compiler knows which tables a view reads, so each edited view gets a trial compilation that gives
 * up at a slow table. The scan goes on in a thread of its own, and the engine caches the result for
 * the real compilation. Only the loading thread uses this class.
 */
final class SlowTableProbe {
  private static final Duration FIRST_WAIT = Duration.ofMillis(200);

  /** This wait throttles the requests that keep retrying a slow view. */
  private static final Duration LATER_WAIT = Duration.ofMillis(50);

  private static final Executor SCANNERS =
      task -> DaemonThreads.named("quern-reader").newThread(task).start();

  private final Catalog catalog;
  private final ProjectConfig config;
  private final Map<TableName, SharedTask.Run> scans = new HashMap<>();

  SlowTableProbe(Catalog catalog, ProjectConfig config) {
    this.catalog = catalog;
    this.config = config;
  }

  /** Returns the edited views that need a slow table, directly or through their base view. */
  Set<String> slowViews(Set<String> edited, ProjectFiles files) {
    var compiler = new ViewCompiler(new NonBlockingCatalog(), config.views());
    Set<String> slow = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (ViewDefinition view : files.views()) {
      if (edited.contains(view.name())) {
        try {
          compiler.compileOne(view, files.views(), files.brokenViews());
        } catch (StillScanning e) {
          slow.add(view.name());
        }
      }
    }
    if (slow.isEmpty()) {
      scans.clear();
    }
    return slow;
  }

  private void read(TableName table) {
    try {
      catalog.columns(table);
    } catch (RuntimeException e) {
      // The compilation meets it again, and reports it.
    }
  }

  private static final class StillScanning extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final class NonBlockingCatalog extends CachingCatalog {
    private Duration wait = LATER_WAIT;

    NonBlockingCatalog() {
      super(catalog);
    }

    @Override
    public Optional<List<Column>> columns(TableName table) {
      SharedTask.Run scan =
          scans.computeIfAbsent(
              table, name -> new SharedTask(SCANNERS, () -> read(name)).request());
      if (!scan.awaitUntilAge(FIRST_WAIT) && !scan.await(wait)) {
        // Many views may need the table, and the others must not wait once for each.
        wait = Duration.ZERO;
        throw new StillScanning();
      }
      return super.columns(table);
    }
  }
}
