package dev.quern.rewriter.view;

import dev.quern.model.access.Identity;
import dev.quern.model.view.Description;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.ScopedMeasure;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes a viewer's own view of one that has several parts, each with policies of its own. */
final class CombinedPolicies {
  private CombinedPolicies() {}

  /**
   * Applies each part's own policies, and removes the columns that only closed parts could give.
   * Only the parts are routed and run, so each is marked with all that the whole withholds.
   */
  static Optional<MetricView> apply(MetricView view, Identity viewer) {
    List<MetricView> parts =
        view.stars().stream().flatMap(part -> Policies.apply(part, viewer).stream()).toList();
    if (!view.isRestricted() && parts.equals(view.stars())) {
      return Optional.of(view);
    }
    AccessPolicy.Withheld withheld =
        parts.size() < view.stars().size()
            ? AccessPolicy.Withheld.COLUMNS
            : Stream.concat(Stream.of(view), parts.stream())
                .map(each -> each.access().withheld())
                .max(Comparator.naturalOrder())
                .orElseThrow();
    CombinedSource open =
        view.combined()
            .orElseThrow()
            .withParts(parts.stream().map(part -> part.withholding(withheld)).toList());
    List<Dimension> dimensions =
        open.bindable(view.dimensions()).stream()
            .map(
                each ->
                    withheld == AccessPolicy.Withheld.COLUMNS
                        ? describedBy(parts, each, view)
                        : each)
            .toList();
    Predicate<Expr> isClosed =
        term ->
            term instanceof ScopedMeasure scoped
                && scoped.scope() instanceof ScopedMeasure.Home home
                && open.part(home.view()).isEmpty();
    List<Measure> measures =
        view.measures().stream().filter(each -> !each.formula().anyMatch(isClosed)).toList();
    if (dimensions.isEmpty() && measures.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        view.withDataset(view.dataset().withSource(open))
            .withColumns(dimensions, measures)
            .withholding(withheld));
  }

  /**
   * Replaces a description that came from a part, since the viewer may not see that part's
   * dimension.
   */
  private static Dimension describedBy(List<MetricView> open, Dimension shared, MetricView view) {
    Function<List<MetricView>, Optional<Description>> first =
        parts ->
            parts.stream()
                .flatMap(part -> part.dimension(shared.name()).stream())
                .findFirst()
                .map(Dimension::description);
    return first.apply(view.stars()).equals(Optional.of(shared.description()))
        ? new Dimension(
            shared.name(),
            shared.expr(),
            first.apply(open).orElse(Description.NONE),
            shared.requiredRoles())
        : shared;
  }
}
