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
   * The new and the edited views, and those built on them. A remote warehouse may be down for long,
   * so there an edited view goes on as it was if its policies surely stay.
   */
  static Set<String> heldBack(
      Views views, ProjectFiles loaded, ProjectFiles latest, ProjectConfig config) {
    Set<String> held = edited(loaded, latest);
    if (!CatalogPace.of(config.warehouse()).editsHoldBack()) {
      var edits = new PolicyEdits(views.all(), latest, config.limits().yaml());
      held.removeIf(name -> views.find(name).filter(view -> !edits.mayChange(view)).isPresent());
    }
    for (MetricView view : views.all()) {
      if (isBuiltOnAny(view, held, views)) {
        held.add(view.name());
      }
    }
    return held;
  }

  /** A new set with the views whose files were added, changed or removed. */
  static Set<String> edited(ProjectFiles loaded, ProjectFiles latest) {
    Set<String> edited = latest.viewNames();
    edited.addAll(loaded.viewNames());
    edited.removeIf(name -> latest.text(name).equals(loaded.text(name)));
    return edited;
  }

  static boolean isBuiltOnAny(MetricView view, Set<String> names, Views views) {
    DefinitionVersion.Base base = view.definition().version().base();
    return base != null
        && (names.contains(base.view()) || isBuiltOnAny(views.get(base.view()), names, views));
  }
}
