package dev.quern.server.project;

import dev.quern.model.table.Catalog;
import dev.quern.model.table.Column;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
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
 * Finds the edits that need data files which are still being read. Each table is read on a thread
 * of its own, and the embedded engine remembers what it found.
 */
final class SlowEdits {
  private static final Duration FIRST_WAIT = Duration.ofMillis(200);

  /** Sets the pace of requests that ask again and again for a slow view. */
  private static final Duration LATER_WAIT = Duration.ofMillis(50);

  private static final Executor READERS =
      task -> DaemonThreads.named("quern-reader").newThread(task).start();

  private final Catalog catalog;
  private final ProjectConfig config;
  private final Map<TableName, SharedTask.Run> readings = new HashMap<>();

  SlowEdits(Catalog catalog, ProjectConfig config) {
    this.catalog = catalog;
    this.config = config;
  }

  /** Those of the edited views that need such a table, themselves or through their source. */
  Set<String> among(Set<String> edited, ProjectFiles files) {
    var compiler = new ViewCompiler(new RememberingCatalog(new Impatient()), config.views());
    Set<String> slow = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (ViewDefinition view : files.views()) {
      if (edited.contains(view.name())) {
        try {
          compiler.compileOne(view, files.views(), files.brokenViews());
        } catch (StillReading e) {
          slow.add(view.name());
        }
      }
    }
    if (slow.isEmpty()) {
      readings.clear();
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

  private static final class StillReading extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final class Impatient implements Catalog {
    private Duration wait = LATER_WAIT;

    @Override
    public Optional<List<Column>> columns(TableName table) {
      SharedTask.Run reading =
          readings.computeIfAbsent(
              table, name -> new SharedTask(READERS, () -> read(name)).request());
      if (!reading.awaitUntilAge(FIRST_WAIT) && !reading.await(wait)) {
        // Many views may need the table, and the others must not wait once for each.
        wait = Duration.ZERO;
        throw new StillReading();
      }
      return catalog.columns(table);
    }

    @Override
    public boolean hasSketches() {
      return catalog.hasSketches();
    }

    @Override
    public List<TableName> tablesNear(TableName table) {
      return catalog.tablesNear(table);
    }

    @Override
    public Optional<EngineFunction> function(FunctionCall call) {
      return catalog.function(call);
    }
  }
}
