package dev.quern.migration;

import dev.quern.model.access.RequiredRoles;
import dev.quern.rewriter.view.AccessPolicy;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * Strips views of their policies, so that any user's statement can be planned to learn what it
 * reads. Such a plan must never be run.
 */
public final class PolicyFreeViews {
  private PolicyFreeViews() {}

  public static Views of(List<MetricView> views) {
    return keeping(views, (view, column) -> true);
  }

  /** Also leaves out the dimensions and measures that {@code isKept} rejects. */
  public static Views keeping(List<MetricView> views, BiPredicate<MetricView, String> isKept) {
    return Views.of(views.stream().map(view -> strip(view, isKept)).toList());
  }

  private static MetricView strip(MetricView view, BiPredicate<MetricView, String> isKept) {
    Dataset rows =
        view.combined()
            .map(
                source ->
                    source.withParts(
                        source.parts().stream()
                            .map(part -> strip(part, (any, column) -> true))
                            .toList()))
            .map(view.dataset()::withSource)
            .orElse(view.dataset());
    return view.withDataset(rows)
        .withColumns(
            view.perQueryFilter(),
            view.dimensions().stream()
                .filter(each -> isKept.test(view, each.name()))
                .map(each -> each.requiring(RequiredRoles.NONE))
                .toList(),
            view.measures().stream()
                .filter(each -> isKept.test(view, each.name()))
                .map(each -> each.requiring(RequiredRoles.NONE))
                .toList(),
            AccessPolicy.OPEN);
  }
}
