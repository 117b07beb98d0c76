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

/** Tells, without compiling the files, which edits surely leave a view's policies as they were. */
final class PolicyEdits {
  private final ProjectFiles files;
  private final YamlLimits limits;
  private final List<String> guardedViews;
  private final Set<String> guardedColumns = new HashSet<>();

  /** {@code known} are the views as they last compiled. */
  PolicyEdits(Collection<MetricView> known, ProjectFiles files, YamlLimits limits) {
    this.files = files;
    this.limits = limits;
    Set<String> notSurelyOpen = files.viewNames();
    for (MetricView view : known) {
      guardedColumns.addAll(Policies.guardedColumns(view));
      if (!Policies.guard(view) && text(view).equals(Optional.of(before(view)))) {
        notSurelyOpen.remove(view.name());
      }
    }
    this.guardedViews = List.copyOf(notSurelyOpen);
  }

  /** Whether the view's file, as it is now, may hold back what this older definition shows. */
  boolean mayChange(MetricView view) {
    String before = before(view);
    String after = text(view).orElse(null);
    if (after == null || after.equals(before)) {
      return after == null;
    }
    List<String> others = new ArrayList<>(guardedViews);
    others.removeIf(view.name()::equalsIgnoreCase);
    return !PolicyText.lines(before, others).equals(PolicyText.lines(after, others))
        || (Policies.guard(view) && !meansTheSame(before, after));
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
