package dev.quern.rewriter.measure;

import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.ScopedMeasure;
import dev.quern.rewriter.algebra.WindowMeasure;
import dev.quern.rewriter.rollup.WindowMeasurePlan;
import dev.quern.rewriter.view.MetricQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Evaluates terms so that they have a row for every period of a date, and not only for those with
 * source rows.
 */
final class SpineMeasures {
  private final ScopedMeasure.Spine spine;
  private final MetricQuery query;
  private final Decomposition decomposition;

  SpineMeasures(ScopedMeasure.Spine spine, MetricQuery query, Decomposition decomposition) {
    this.spine = spine;
    this.query = query;
    this.decomposition = decomposition;
  }

  /** Returns the groups, then the query's formulas, which are terms. */
  Relation answer() {
    Periods periods = new Periods(spine, query, decomposition);
    if (!periods.areGrouped()) {
      return decomposition.answer(query);
    }
    Days days = periods.days();
    List<Expr> others = query.formulas().stream().filter(term -> !isWindow(term)).toList();
    List<Piece> pieces = new ArrayList<>();
    for (Expr term : query.formulas()) {
      if (isWindow(term)) {
        pieces.add(new Piece(window(spine, query.computing(List.of(term)), days), List.of(term)));
      }
    }
    if (!others.isEmpty()) {
      pieces.add(new Piece(decomposition.answer(query.computing(others)), others));
      pieces.add(new Piece(periods.grid(days, List.of()), List.of()));
    }
    return Piece.merge(query, pieces);
  }

  /** Returns whether it is a window measure, perhaps shifted. */
  private static boolean isWindow(Expr term) {
    return term instanceof WindowMeasure
        || (term instanceof ScopedMeasure scoped
            && scoped.scope() instanceof ScopedMeasure.Shift
            && isWindow(scoped.term()));
  }

  /** Evaluates the query's one term at the end of each period, whether or not that has rows. */
  private Relation window(ScopedMeasure.Spine along, MetricQuery asked, Days days) {
    Expr term = asked.formulas().get(0);
    if (term instanceof ScopedMeasure scoped) {
      TimeShift shift = new TimeShift((ScopedMeasure.Shift) scoped.scope(), asked.view().dataset());
      MetricQuery moved =
          shift.apply(asked.computing(List.of(new ScopedMeasure(along, scoped.term()))));
      ScopedMeasure inner = (ScopedMeasure) moved.formulas().get(0);
      return window(
          (ScopedMeasure.Spine) inner.scope(), moved.computing(List.of(inner.term())), days);
    }
    WindowMeasure measure = (WindowMeasure) term;
    MetricQuery filtered = asked.where(measure.conditions());
    var window =
        new WindowMeasurePlan(
            filtered, List.of(new WindowMeasure(measure.formula(), measure.frames(), List.of())));
    Relation rows =
        decomposition.addWindow(
            window, asked.groups(), outputRows(along, filtered, days, window.anchors()));
    Relation values =
        rows.project(
            MoreLists.concat(
                rows.fields().subList(0, asked.groups().size()), List.of(rows.lastField())));
    if (measure.conditions().isEmpty()) {
      return values;
    }
    // A FILTER removes no group from the answer.
    Relation unfiltered = outputRows(along, asked, days, List.of());
    return Piece.merge(
        asked, List.of(new Piece(values, List.of(term)), new Piece(unfiltered, List.of())));
  }

  /**
   * Returns the groups and a window's anchors. A spine only adds rows, so the groups outside its
   * periods stay: those with no date, and those that a shift moves past either end.
   */
  private Relation outputRows(
      ScopedMeasure.Spine along, MetricQuery asked, Days days, List<Aggregate> anchors) {
    Relation both =
        Relation.unionAll(
            List.of(
                new Periods(along, asked, decomposition).grid(days, anchors),
                decomposition.answer(asked.computing(anchors))));
    int groups = asked.groups().size();
    Function<Aggregate, Expr> field = anchor -> both.field(groups + anchors.indexOf(anchor));
    return both.aggregate(
        both.fields().subList(0, groups),
        anchors.stream().map(anchor -> merged(anchor, field)).toList());
  }

  /** An anchor is the first or last order value, or the value at the anchor of a finer order. */
  private static Aggregate merged(Aggregate anchor, Function<Aggregate, Expr> field) {
    if (anchor.args().size() == 1) {
      return Aggregate.of(anchor.function(), anchor.type(), field.apply(anchor));
    }
    Expr order = anchor.args().get(1);
    AggregateFunction end =
        anchor.function() == AggregateFunction.MIN_BY
            ? AggregateFunction.MIN
            : AggregateFunction.MAX;
    Expr finer = field.apply(Aggregate.of(end, order.type(), order));
    return Aggregate.of(anchor.function(), anchor.type(), field.apply(anchor), finer);
  }
}
