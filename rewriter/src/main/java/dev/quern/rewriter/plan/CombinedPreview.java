package dev.quern.rewriter.plan;

import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.view.CombinedSource;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.MetricView;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Lets tools preview a view that has several parts, although no part has all its dimensions. */
final class CombinedPreview {
  private CombinedPreview() {}

  /**
   * If the rows have every dimension, returns those of the part that has the most, with NULL for
   * the others.
   */
  static StepResult.OfView of(StepResult.OfView rows, long limit, Consumer<String> notices) {
    MetricView view = rows.view();
    if (view.combined().isEmpty()) {
      return rows;
    }
    if (limit == 0) {
      return rows.where(List.of(Literal.FALSE));
    }
    List<Expr> all = view.dimensions().stream().map(Dimension::expr).toList();
    Optional<MetricView> widest =
        view.stars().stream()
            .filter(part -> CombinedSource.canBind(rows.source().filters(), part))
            .min(Comparator.comparingInt(part -> lackedBy(part, all).size()));
    if (widest.isEmpty()
        || !Expr.findIn(rows.columns(), SourceColumn.class)
            .containsAll(Expr.findIn(all, SourceColumn.class))) {
      return rows;
    }
    List<Expr> lacking = lackedBy(widest.get(), rows.columns());
    if (!lacking.isEmpty()) {
      notices.accept(
          "This preview lists rows of '%s', so the dimensions that it lacks read NULL"
              .formatted(widest.get().name()));
    }
    return rows.withColumns(
        rows.columns().stream()
            .map(column -> lacking.contains(column) ? Literal.nullOf(column.type()) : column)
            .toList());
  }

  private static List<Expr> lackedBy(MetricView part, List<Expr> columns) {
    return columns.stream()
        .filter(column -> !CombinedSource.canBind(List.of(column), part))
        .toList();
  }
}
