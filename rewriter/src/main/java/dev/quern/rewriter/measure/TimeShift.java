package dev.quern.rewriter.measure;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.ScopedMeasure;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.derivation.Timeline;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import java.util.ArrayList;
import java.util.List;

/**
 * Rewrites a query as if each source row's time lay elsewhere. Each calendar is joined once more,
 * at the moved time. The view's filter and its policies still see the true time.
 */
public final class TimeShift {
  private final ScopedMeasure.Shift shift;
  private final Dataset dataset;
  private final Timeline timeline;

  TimeShift(ScopedMeasure.Shift shift, Dataset dataset) {
    this.shift = shift;
    this.dataset = dataset;
    this.timeline = new Timeline(dataset, shift.time());
  }

  /**
   * Returns the dataset with the joins that the shifts in a formula need, so that rollups can hold
   * their columns.
   */
  public static Dataset withJoinsFor(Expr formula, Dataset dataset) {
    if (formula instanceof ScopedMeasure scoped
        && scoped.scope() instanceof ScopedMeasure.Shift by) {
      TimeShift shift = new TimeShift(by, dataset);
      return withJoinsFor(shift.follow(scoped.term()), shift.withShiftedCalendars());
    }
    Dataset extended = dataset;
    for (Expr child : formula.children()) {
      extended = withJoinsFor(child, extended);
    }
    return extended;
  }

  MetricQuery apply(MetricQuery query) {
    Dataset shifted = withShiftedCalendars();
    MetricView view =
        shifted.joins().size() == dataset.joins().size()
            ? query.view()
            : query.view().withDataset(shifted);
    return query.askedOf(view, query.restrictions(), this::follow);
  }

  /**
   * Moves what the time determines. A value that mixes it with other columns, such as the days
   * until delivery, stays.
   */
  Expr follow(Expr value) {
    if (timeline.determines(value)) {
      return timeline.at(shift.moved(), this::lookedUp, value);
    }
    boolean keepsPartsApart =
        !(value instanceof Call call)
            || call.is(Builtin.CASE)
            || call.is(Builtin.AND)
            || call.is(Builtin.OR)
            || call.is(Builtin.NOT)
            || call.is(Builtin.ONCE_PER)
            || call.type().is(DataType.Kind.TEXT);
    return Calls.rebuild(
        value,
        part ->
            keepsPartsApart || part.type().is(DataType.Kind.BOOLEAN) || !timeline.determines(part)
                ? follow(part)
                : part);
  }

  private Dataset withShiftedCalendars() {
    List<Join> joins = new ArrayList<>(dataset.joins());
    for (Join calendar : timeline.calendars()) {
      List<String> path = shifted(calendar.path());
      if (joins.stream().noneMatch(join -> join.path().equals(path))) {
        Expr condition = timeline.conditionAt(shift.moved(), this::lookedUp, calendar);
        joins.add(new Join(path, calendar.source(), condition, calendar.kind()));
      }
    }
    return dataset.withJoins(List.copyOf(joins));
  }

  private Expr lookedUp(Expr value) {
    SourceColumn column = (SourceColumn) value;
    return new SourceColumn(shifted(column.path()), column.name(), column.type());
  }

  private List<String> shifted(List<String> path) {
    return List.of(String.join(".", path) + " (" + shift.by() + ")");
  }
}
