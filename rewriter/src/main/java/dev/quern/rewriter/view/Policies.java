package dev.quern.rewriter.view;

import com.google.common.collect.Streams;
import dev.quern.model.access.Identity;
import dev.quern.model.access.RequiredRoles;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.function.ViewerFolding;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Makes a viewer's own view, in which the policies have become constants and absent columns. */
public final class Policies {
  private Policies() {}

  /** Returns empty if the view is closed to the viewer, and the view itself if nothing applies. */
  static Optional<MetricView> apply(MetricView view, Identity viewer) {
    Optional<MetricView> own = applyOwn(view, viewer);
    return view.combined().isEmpty()
        ? own
        : own.flatMap(open -> CombinedPolicies.apply(open, viewer));
  }

  private static Optional<MetricView> applyOwn(MetricView view, Identity viewer) {
    AccessPolicy access = view.access();
    if (!access.requiredRoles().admits(viewer)) {
      return Optional.empty();
    }
    List<Dimension> dimensions =
        view.dimensions().stream().filter(each -> each.requiredRoles().admits(viewer)).toList();
    List<Measure> measures =
        view.measures().stream().filter(each -> each.requiredRoles().admits(viewer)).toList();
    boolean hidesColumns = dimensions.size() + measures.size() < view.columns().size();
    boolean hasMasks = expressions(view).anyMatch(Expr::readsViewer);
    if (!hidesColumns && !hasMasks && access.rowFilter().isEmpty()) {
      return Optional.of(view);
    }
    if (dimensions.isEmpty() && measures.isEmpty()) {
      return Optional.empty();
    }
    ViewerFolding folding = ViewerFolding.of(viewer, view.zone());
    List<Expr> rowFilter = folding.conditions(access.rowFilter());
    boolean hidesRows =
        !rowFilter.isEmpty()
            || !folding.conditions(viewerFilters(view)).isEmpty()
            || view.dataset().joins().stream().anyMatch(join -> join.condition().readsViewer());
    AccessPolicy.Withheld withheld =
        hidesColumns
            ? AccessPolicy.Withheld.COLUMNS
            : !rowFilter.isEmpty() || (hasMasks && !viewer.isAdmin())
                ? AccessPolicy.Withheld.DATA
                : AccessPolicy.Withheld.NOTHING;
    return Optional.of(
        view.withDataset(ViewFolding.dataset(view.dataset(), folding))
            .withColumns(
                MoreLists.concat(rowFilter, folding.conditions(view.perQueryFilter())),
                ViewFolding.dimensions(dimensions, folding),
                ViewFolding.measures(measures, view, folding),
                new AccessPolicy(access.requiredRoles(), access.rowFilter(), withheld, hidesRows)));
  }

  /** Folds the view's masks for anyone with exactly these roles, and removes no row or column. */
  public static MetricView masked(MetricView view, Set<String> roles) {
    ViewerFolding folding = ViewerFolding.ofRoles(roles, view.zone());
    return view.withColumns(
        ViewFolding.dimensions(view.dimensions(), folding),
        ViewFolding.measures(view.measures(), view, folding));
  }

  private static Stream<Expr> expressions(MetricView view) {
    Dataset rows = view.dataset();
    return Streams.concat(
        view.perQueryFilter().stream(),
        view.columns().stream().map(ViewColumn::expr),
        rows.filter().stream(),
        rows.joins().stream().map(Join::condition),
        rows.windows().stream().map(WindowColumn::window));
  }

  /** Returns whether any two viewers may see it differently. */
  public static boolean isGuarded(MetricView view) {
    return !view.access().requiredRoles().equals(RequiredRoles.NONE)
        || !view.access().rowFilter().isEmpty()
        || !guardedColumns(view).isEmpty()
        || expressions(view).anyMatch(Expr::readsViewer)
        || parts(view).anyMatch(Policies::isGuarded);
  }

  /** Returns the names of the columns that are masked, or closed to some who may query it. */
  public static List<String> guardedColumns(MetricView view) {
    return view.columns().stream()
        .filter(
            each -> !each.requiredRoles().equals(RequiredRoles.NONE) || each.expr().readsViewer())
        .map(ViewColumn::name)
        .toList();
  }

  /** Returns whether a viewer sees every row and column, and has a role that lifts each mask. */
  public static boolean hideNothingFrom(MetricView view, Identity viewer) {
    return apply(view, viewer).filter(own -> !own.isRestricted()).isPresent()
        && ViewerFolding.of(viewer, view.zone()).conditions(viewerFilters(view)).isEmpty()
        && expressions(view)
            .filter(Expr::readsViewer)
            .allMatch(mask -> mask.rolesTested().anyMatch(viewer.roles()::contains))
        && parts(view).allMatch(part -> hideNothingFrom(part, viewer));
  }

  private static Stream<MetricView> parts(MetricView view) {
    return view.combined().stream().flatMap(source -> source.parts().stream());
  }

  private static List<Expr> viewerFilters(MetricView view) {
    return Stream.concat(view.perQueryFilter().stream(), view.dataset().filter().stream())
        .filter(Expr::readsViewer)
        .toList();
  }
}
