package dev.quern.rewriter.measure;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.ScopedMeasure;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.derivation.ShiftedBounds;
import dev.quern.rewriter.derivation.Timeline;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.rollup.DisplayNames;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Rewrites a query as if each source row's time lay elsewhere. Each calendar is joined once more,
 * at the moved time. The view's filter and its policies still see the true time.
 */
public final class TimeShift {
  private final ScopedMeasure.Shift shift;
  private final Dataset dataset;
  private final Timeline timeline;

  private final List<Expr> dimensions;

  TimeShift(ScopedMeasure.Shift shift, Dataset dataset, List<Expr> dimensions) {
    this.dimensions = dimensions;
    this.shift = shift;
    this.dataset = dataset;
    this.timeline = new Timeline(dataset, shift.time());
  }

  /**
   * Returns the dataset with the calendars that shifted formulas read, by themselves or through a
   * dimension, so that rollups can hold their columns.
   */
  public static Dataset withJoinsFor(List<Expr> formulas, List<Expr> dimensions, Dataset dataset) {
    Dataset extended = dataset;
    for (Expr formula : formulas) {
      if (formula instanceof ScopedMeasure scoped
          && scoped.scope() instanceof ScopedMeasure.Shift by) {
        TimeShift shift = new TimeShift(by, extended, dimensions);
        List<Expr> term = List.of(shift.follow(scoped.term()));
        List<Expr> moved = dimensions.stream().map(shift::follow).toList();
        extended = withJoinsFor(term, moved, shift.withCalendarsFor(MoreLists.concat(term, moved)));
      } else {
        extended = withJoinsFor(formula.children(), dimensions, extended);
      }
    }
    return extended;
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

  /**
   * Returns why a query cannot be shifted: it picks rows by a number or a text that the time is
   * made from, or by a join on one. Those would keep their values, and pass this period off as the
   * other.
   */
  Optional<String> objection(MetricQuery query) {
    Set<SourceColumn> inputs = shift.time().find(SourceColumn.class);
    if (inputs.stream().anyMatch(column -> column.type().isTemporal())) {
      return Optional.empty();
    }
    return MoreLists.concat(query.groups(), query.filters(), query.lookupConditions()).stream()
        .flatMap(this::columnsLeftBehind)
        .filter(inputs::contains)
        .findFirst()
        .map(
            column ->
                "A measure shifts '%1$s', but the query groups or filters by the column '%2$s' that it is made from, which cannot move with it; compute that dimension or join from '%1$s', as in YEAR(%1$s)"
                    .formatted(DisplayNames.ofValue(query.view(), shift.time()), column.name()));
  }

  private Stream<SourceColumn> columnsLeftBehind(Expr value) {
    if (timeline.determines(value)) {
      return Stream.empty();
    }
    if (!(value instanceof SourceColumn column)) {
      return value.children().stream().flatMap(this::columnsLeftBehind);
    }
    return Stream.concat(
        Stream.of(column),
        dataset.joinOf(column).stream()
            .flatMap(join -> join.condition().find(SourceColumn.class).stream()));
  }

  MetricQuery apply(MetricQuery query) {
    MetricQuery moved = query.askedOf(query.view(), query.restrictions(), this::follow);
    Dataset extended = withCalendarsFor(moved.expressions());
    if (extended.joins().size() > dataset.joins().size()) {
      moved =
          moved.askedOf(
              query.view().withDataset(extended), query.restrictions(), UnaryOperator.identity());
    }
    // A window or a spine must still recognize its own time in the filters.
    return moved.formulas().stream().allMatch(Aggregate.class::isInstance)
        ? moved.withFilters(moved.filters().stream().map(ShiftedBounds::onStoredTime).toList())
        : moved;
  }

  private Expr follow(Expr value) {
    return follow(value, false);
  }

  /**
   * Moves what the time determines. A dimension or an aggregated value that mixes it with other
   * columns stays, as do the days until another date.
   *
   * @param isInDefinition whether the value is part of a dimension or an aggregate
   */
  private Expr follow(Expr value, boolean isInDefinition) {
    if (timeline.determines(value)) {
      return timeline.at(shift.moved(), this::lookedUp, value);
    }
    boolean isDefined = isInDefinition || value instanceof Aggregate || dimensions.contains(value);
    boolean mixes = blendsOperands(value) && (isDefined || readsOtherTime(value));
    return Calls.rebuild(
        value,
        part ->
            mixes && !part.type().is(DataType.Kind.BOOLEAN) && timeline.determines(part)
                ? part
                : follow(part, isDefined || mixes));
  }

  /** Conditions, choices and labels keep their operands apart. */
  private static boolean blendsOperands(Expr value) {
    return value instanceof Call call
        && !call.type().is(DataType.Kind.TEXT)
        && Stream.of(Builtin.CASE, Builtin.AND, Builtin.OR, Builtin.NOT, Builtin.ONCE_PER)
            .noneMatch(call::is);
  }

  private boolean readsOtherTime(Expr value) {
    return !timeline.determines(value)
        && (value instanceof SourceColumn
            ? value.type().isTemporal()
            : value.children().stream().anyMatch(this::readsOtherTime));
  }

  /** Returns the dataset with the shifted calendars that some moved values read. */
  private Dataset withCalendarsFor(List<Expr> values) {
    List<Join> joins = new ArrayList<>(dataset.joins());
    for (Join calendar : timeline.calendars()) {
      List<String> path = shifted(calendar.path(), shift);
      if (joins.stream().noneMatch(join -> join.path().equals(path))) {
        Expr condition = timeline.conditionAt(shift.moved(), this::lookedUp, calendar);
        joins.add(new Join(path, calendar.source(), condition, calendar.kind()));
      }
    }
    List<Join> read = dataset.withJoins(joins).joinsFor(values);
    joins.subList(dataset.joins().size(), joins.size()).retainAll(read);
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
