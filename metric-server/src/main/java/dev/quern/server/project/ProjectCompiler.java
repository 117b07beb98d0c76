package dev.quern.server.project;

import static java.lang.String.CASE_INSENSITIVE_ORDER;

import dev.quern.model.error.Fault;
import dev.quern.model.table.Catalog;
import dev.quern.model.view.ViewDefinition;
import dev.quern.rewriter.compile.Compilation;
import dev.quern.rewriter.compile.ViewCompiler;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.config.ProjectFiles;
import dev.quern.server.config.ProjectLoader;
import dev.quern.server.project.BrokenView.Serving;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Compiles each new version of the files. A broken view is replaced by its last good definition,
 * unless the edit may have changed a policy. That definition is compiled again, since the tables
 * may have changed. Only the loading thread uses this class.
 */
final class ProjectCompiler {
  private final ProjectConfig config;
  private final Map<String, MetricView> lastGood = new TreeMap<>(CASE_INSENSITIVE_ORDER);

  ProjectCompiler(ProjectConfig config) {
    this.config = config;
  }

  ProjectState compile(ProjectFiles files, Catalog catalog) {
    ViewCompiler compiler = new ViewCompiler(catalog, config.views());
    Compilation written = compiler.compile(files.views(), files.brokenViews());
    List<Fault> faults = ProjectCheck.faults(files, written);

    Set<String> all = files.viewNames();
    Set<String> valid = names(written);
    files.brokenViews().forEach(valid::remove);

    lastGood.keySet().retainAll(all);
    written.views().stream()
        .filter(view -> valid.contains(view.name()))
        .forEach(view -> lastGood.put(view.name(), view));
    Compilation served = valid.containsAll(all) ? written : withLastGood(files, compiler);

    Set<String> serving = names(served);
    List<BrokenView> broken = new ArrayList<>();
    Map<String, String> refusals = new HashMap<>();
    for (String name : all) {
      if (!serving.contains(name)) {
        // A valid view is missing here only if the view that it is built on was left out.
        List<Fault> causes = faultsOf(name, valid.contains(name) ? served.faults() : faults);
        BrokenView view = new BrokenView(name, Serving.NOTHING, causes);
        broken.add(view);
        refusals.put(name, view.refusal());
      } else if (!valid.contains(name)) {
        broken.add(new BrokenView(name, Serving.LAST_GOOD_DEFINITION, faultsOf(name, faults)));
      }
    }
    boolean restartNeeded =
        !files.configBroken() && !files.config().fixedAtStart().equals(config.fixedAtStart());
    return new ProjectState(
        Views.of(served.views(), refusals),
        List.copyOf(broken),
        faults,
        written.warnings(),
        restartNeeded);
  }

  /** Compiles the last good definitions that may still serve. A view fails if its base may not. */
  private Compilation withLastGood(ProjectFiles files, ViewCompiler compiler) {
    var edits = new PolicyChangeDetector(lastGood.values(), files, config.limits().yaml());
    List<ViewDefinition> open =
        lastGood.values().stream()
            .filter(view -> !edits.mayChange(view))
            .map(MetricView::definition)
            .toList();
    Set<String> closed = files.viewNames();
    open.forEach(view -> closed.remove(view.name()));
    return compiler.compile(open, closed);
  }

  private static Set<String> names(Compilation compilation) {
    Set<String> names = new TreeSet<>(CASE_INSENSITIVE_ORDER);
    compilation.views().stream().map(MetricView::name).forEach(names::add);
    return names;
  }

  /** Returns the faults in a view's own file, or all faults if the cause lies elsewhere. */
  private static List<Fault> faultsOf(String view, List<Fault> faults) {
    List<Fault> own =
        faults.stream()
            .filter(fault -> ProjectLoader.isFileOf(view, fault.location().file()))
            .toList();
    return own.isEmpty() ? faults : own;
  }
}
