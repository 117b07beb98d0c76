package dev.quern.server.project;

import dev.quern.model.view.DefinitionVersion;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.config.ProjectFiles;
import java.util.Set;

/** Finds the views that must not answer while newer files are being loaded. */
final class PendingEdits {
  private PendingEdits() {}

  /**
   * Returns the new and edited views, and those built on them. A remote warehouse may be down for
   * long, so there an edited view keeps answering if its policies are sure to be unchanged.
   */
  static Set<String> heldBack(
      Views views, ProjectFiles loaded, ProjectFiles latest, ProjectConfig config) {
    Set<String> held = latest.editedSince(loaded);
    if (!ReloadPolicy.of(config.warehouse()).holdsBackAllEdits()) {
      var edits = new PolicyChangeDetector(views.all(), latest, config.limits().yaml());
      held.removeIf(name -> views.find(name).filter(view -> !edits.mayChange(view)).isPresent());
    }
    for (MetricView view : views.all()) {
      if (isBuiltOnAny(view, held, views)) {
        held.add(view.name());
      }
    }
    return held;
  }

  static boolean isBuiltOnAny(MetricView view, Set<String> names, Views views) {
    DefinitionVersion.Base base = view.definition().version().base();
    return base != null
        && (names.contains(base.view()) || isBuiltOnAny(views.get(base.view()), names, views));
  }
}
