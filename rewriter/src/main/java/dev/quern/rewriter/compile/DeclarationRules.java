package dev.quern.rewriter.compile;

import dev.quern.model.table.TableName;
import dev.quern.model.view.Snippet;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.measure.DeclaredRollups;
import dev.quern.rewriter.measure.PublishedRollup;
import dev.quern.rewriter.view.Declaration;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Policies;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Refuses the declared materializations that cannot be stored or published. */
final class DeclarationRules {
  private DeclarationRules() {}

  /** Checks a view unless it already has faults. {@code taken} collects the published names. */
  static void check(MetricView view, Map<TableName, String> taken, FaultCollector faults) {
    if (faults.isClean()) {
      view.declarations().forEach(declaration -> checkStorable(view, declaration, faults));
    }
    if (faults.isClean()) {
      checkPublished(view, taken, faults);
    }
  }

  /** Refuses stored values that could go out of date with no source change. */
  private static void checkStorable(
      MetricView view, Declaration declaration, FaultCollector faults) {
    Snippet name = declaration.definition().name();
    List<String> random = new ArrayList<>();
    declaration.columns().stream()
        .filter(each -> each.expr().isRandom())
        .forEach(each -> random.add("'" + each.name() + "'"));
    if (view.perQueryFilter().stream().anyMatch(Expr::isRandom)) {
      random.add("the filter");
    }
    if (!random.isEmpty()) {
      faults.add(
          name,
          "Materialization '%s' cannot store %s: random values are not deterministic"
              .formatted(name.text(), String.join(", ", random)));
    } else if (DeclaredRollups.of(view, declaration).isEmpty()) {
      faults.add(
          name,
          "Materialization '%s' cannot be stored: it needs a source query, a join or a window that reads the clock, the user or a parameter, or is not deterministic"
              .formatted(name.text()));
    }
  }

  /** Refuses a {@code publish_as} that would leak data, clash with a table, or be incomputable. */
  private static void checkPublished(
      MetricView view, Map<TableName, String> taken, FaultCollector faults) {
    for (PublishedRollup values : PublishedRollup.publishedBy(view)) {
      Snippet as = values.publishing().as();
      TableName target = values.publishing().target();
      String earlier = taken.putIfAbsent(target, "'" + values.name() + "' of view " + view.name());
      if (earlier != null) {
        faults.add(as, "Materialization " + earlier + " is also published as " + target);
      } else if (view.tables().containsKey(target)) {
        faults.add(as, "Cannot publish as " + target + ", which the view reads");
      } else if (Policies.isGuarded(view) && !values.publishing().unprotected()) {
        faults.add(
            as,
            "The view has access rules, column roles or masks, and none would apply to "
                + target
                + "; add 'publish_unprotected: true' if the warehouse's own grants protect it");
      } else if (DeclaredRollups.of(view, values.declaration())
          .flatMap(rollup -> values.read(rollup, "", Instant.EPOCH))
          .isEmpty()) {
        faults.add(
            as,
            "Materialization '"
                + values.name()
                + "' cannot be published: its values depend on who asks or on a parameter with no default, or do not follow from what it stores");
      }
    }
  }
}
