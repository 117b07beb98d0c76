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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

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
   * Returns the dataset with the joins that the shifts in some formulas need, so that rollups can
   * hold their columns.
   */
  public static Dataset withJoinsFor(List<Expr> formulas, Dataset dataset) {
    Map<List<String>, Join> joins = new LinkedHashMap<>();
    dataset.joins().forEach(join -> joins.put(join.path(), join));
    // Each starts from the same dataset, or every further shift would double the calendars.
    for (Expr formula : formulas) {
      withJoinsFor(formula, dataset).joins().forEach(join -> joins.putIfAbsent(join.path(), join));
    }
    return joins.size() == dataset.joins().size()
        ? dataset
        : dataset.withJoins(List.copyOf(joins.values()));
  }

  private static Dataset withJoinsFor(Expr formula, Dataset dataset) {
    if (formula instanceof ScopedMeasure scoped
        && scoped.scope() instanceof ScopedMeasure.Shift by) {
      TimeShift shift = new TimeShift(by, dataset);
      return withJoinsFor(shift.follow(scoped.term()), shift.withShiftedCalendars());
    }
    return withJoinsFor(formula.children(), dataset);
  }

  /**
   * Returns the calendar's own column, if the value is that column as one of the view's shifts
   * joins it.
   */
  public static Optional<Expr> unshifted(MetricView view, Expr value) {
    if (!(value instanceof SourceColumn column)) {
      return Optional.empty();
    }
    return view.measures().stream()
        .flatMap(measure -> measure.formula().find(ScopedMeasure.class).stream())
        .flatMap(
            scoped ->
                scoped.scope() instanceof ScopedMeasure.Shift by ? Stream.of(by) : Stream.empty())
        .flatMap(
            by ->
                view.dataset().joins().stream()
                    .filter(join -> shifted(join.path(), by).equals(column.path())))
        .findFirst()
        .map(calendar -> new SourceColumn(calendar.path(), column.name(), column.type()))
        .map(own -> unshifted(view, own).orElse(own));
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
      List<String> path = shifted(calendar.path(), shift);
      if (joins.stream().noneMatch(join -> join.path().equals(path))) {
        Expr condition = timeline.conditionAt(shift.moved(), this::lookedUp, calendar);
        joins.add(new Join(path, calendar.source(), condition, calendar.kind()));
      }
    }
    return dataset.withJoins(List.copyOf(joins));
  }

  private Expr lookedUp(Expr value) {
    SourceColumn column = (SourceColumn) value;
    return new SourceColumn(shifted(column.path(), shift), column.name(), column.type());
  }

  private static List<String> shifted(List<String> path, ScopedMeasure.Shift shift) {
    return List.of(String.join(".", path) + " (" + shift.by() + ")");
  }
}
