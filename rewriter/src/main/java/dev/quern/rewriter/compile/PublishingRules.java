package dev.quern.rewriter.compile;

import dev.quern.model.table.TableName;
import dev.quern.model.view.Snippet;
import dev.quern.rewriter.rollup.PublishedRollup;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Policies;
import java.time.Instant;
import java.util.Map;

/** Refuses a {@code publish_as} that would leak data, clash with a table, or be incomputable. */
final class PublishingRules {
  private PublishingRules() {}

  /** Checks a view, and adds its targets to {@code taken}, which has those of other rollups. */
  static void check(MetricView view, Map<TableName, String> taken, FaultCollector faults) {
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
      } else if (Rollup.of(view, values.declaration())
          .flatMap(rollup -> values.read(rollup, "", Instant.EPOCH))
          .isEmpty()) {
        faults.add(
            as,
            "Materialization '"
                + values.name()
                + "' cannot be published: its values depend on who asks, or do not follow from what it stores");
      }
    }
  }
}
