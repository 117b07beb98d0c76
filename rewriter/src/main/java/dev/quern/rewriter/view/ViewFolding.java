package dev.quern.rewriter.view;

import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.ScopedMeasure;
import dev.quern.rewriter.algebra.Window;
import dev.quern.rewriter.function.Folding;
import java.util.ArrayList;
import java.util.List;

/** Puts constants in place of a viewer's facts or of parameters, in each piece of a view. */
final class ViewFolding {
  private ViewFolding() {}

  static List<Dimension> dimensions(List<Dimension> dimensions, Folding folding) {
    return dimensions.stream().map(each -> each.withExpr(folding.fold(each.expr()))).toList();
  }

  static List<Measure> measures(List<Measure> measures, MetricView view, Folding folding) {
    return measures.stream()
        .map(each -> each.withFormula(folding.fold(keepingBranches(each.formula(), view, folding))))
        .toList();
  }

  /** An aggregate's columns decide which branch it ranges over, so folding must keep them. */
  private static Expr keepingBranches(Expr formula, MetricView view, Folding folding) {
    Dataset rows = view.dataset();
    return formula.replace(
        part -> {
          if (part instanceof ScopedMeasure scoped
              && scoped.scope() instanceof ScopedMeasure.Home home) {
            MetricView star =
                view.combined().flatMap(source -> source.part(home.view())).orElseThrow();
            return scoped.with(keepingBranches(scoped.term(), star, folding));
          }
          if (!(part instanceof Aggregate)) {
            return null;
          }
          return rows.branchOf(part).equals(rows.branchOf(folding.fold(part)))
              ? part
              : folding.keepingColumns().fold(part);
        });
  }

  static Dataset dataset(Dataset rows, Folding folding) {
    List<Join> joins = new ArrayList<>();
    for (Join join : rows.joins()) {
      Expr condition = folding.keepingColumns().fold(join.condition());
      joins.add(new Join(join.path(), join.source(), condition, join.kind()));
    }
    List<WindowColumn> windows = new ArrayList<>();
    for (WindowColumn each : rows.windows()) {
      Window window = (Window) folding.fold(each.window());
      windows.add(new WindowColumn(each.column(), window, each.filtersBefore()));
    }
    List<Expr> filter = rows.filter().stream().map(folding::fold).toList();
    var folded = new Dataset(rows.source(), List.copyOf(joins), filter, List.copyOf(windows));
    return folded.equals(rows) ? rows : folded;
  }
}
