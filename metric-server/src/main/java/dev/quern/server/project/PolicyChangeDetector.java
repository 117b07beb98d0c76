package dev.quern.server.project;

import dev.quern.model.view.DefinitionVersion;
import dev.quern.model.yaml.PolicyText;
import dev.quern.model.yaml.YamlLimits;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Policies;
import dev.quern.server.config.ProjectFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tells, without compiling, whether an edit to a view's file may have changed its policies. */
final class PolicyChangeDetector {
  private final ProjectFiles files;
  private final YamlLimits limits;
  private final List<String> guardedViews;
  private final Set<String> guardedColumns = new HashSet<>();

  /** Compares {@code files} with the {@code known} views, as they last compiled. */
  PolicyChangeDetector(Collection<MetricView> known, ProjectFiles files, YamlLimits limits) {
    this.files = files;
    this.limits = limits;
    Set<String> maybeGuarded = files.viewNames();
    for (MetricView view : known) {
      guardedColumns.addAll(Policies.guardedColumns(view));
      if (!Policies.isGuarded(view) && text(view).equals(Optional.of(before(view)))) {
        maybeGuarded.remove(view.name());
      }
    }
    this.guardedViews = List.copyOf(maybeGuarded);
  }

  /** Returns whether the view's file may now hide something that this older definition shows. */
  boolean mayChange(MetricView view) {
    String before = before(view);
    String after = text(view).orElse(null);
    if (after == null) {
      return true;
    }
    if (after.equals(before)) {
      return false;
    }
    List<String> others = new ArrayList<>(guardedViews);
    others.removeIf(view.name()::equalsIgnoreCase);
    // In a model, any source, field or relationship can decide which rows a row filter keeps.
    return !PolicyText.lines(before, others).equals(PolicyText.lines(after, others))
        || (Policies.isGuarded(view)
            && (view.definition().isModel() || !meansTheSame(before, after)));
  }

  private boolean meansTheSame(String before, String after) {
    Optional<List<Object>> meaning = PolicyText.meaning(after, guardedColumns, limits);
    return meaning.isPresent()
        && meaning.equals(PolicyText.meaning(before, guardedColumns, limits));
  }

  private static String before(MetricView view) {
    return view.definition().version().text();
  }

  private Optional<String> text(MetricView view) {
    return files.text(view.name()).map(text -> DefinitionVersion.of(text).text());
  }
}
