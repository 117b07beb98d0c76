package dev.quern.rewriter.rollup;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.FunctionTable;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewSource;
import java.util.List;
import java.util.Map;

/** Draws source rows at random, to size rollups without grouping the whole source. */
public final class Sampling {
  private Sampling() {}

  /**
   * Returns the values of some expressions in a share of the rows, drawn before any join.
   *
   * @param source the view's own, or one that stands in for it
   */
  public static Relation of(
      MetricView view, ViewSource source, List<Expr> values, double share, long mostRows) {
    Relation all = source.read(Field.ofColumns(source.columns()));
    Expr isDrawn =
        Calls.test(Builtin.LESS, FunctionTable.call("random"), new Literal(share, DataType.DOUBLE));
    ViewSource drawn = new ViewSource.Given(all.filter(isDrawn), source.columns());
    Relation rows =
        MetricQuery.over(view.withDataset(view.dataset().withSources(drawn, Map.of())), List.of())
            .listing(values)
            .overSource();
    return rows.limit(mostRows);
  }
}
