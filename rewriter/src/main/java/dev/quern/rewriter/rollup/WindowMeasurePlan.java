package dev.quern.rewriter.rollup;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.algebra.WindowMeasure;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.ScalarFunctions;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.view.LookupJoin;
import dev.quern.rewriter.view.MetricQuery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Evaluates the window measures of a query that share their frames. Their components are first
 * aggregated into cells, one for each order value and each value of the other groups: a small
 * rollup that is not stored. Each output row is then joined to the cells in its frames.
 */
final class WindowMeasurePlan {
  private final MetricQuery query;
  private final List<WindowMeasure> measures;
  private final WindowMeasure window;

  /** The groups that the order values do not determine. A frame never crosses them. */
  private final List<Expr> partition;

  private final List<Expr> framedFilters;
  private final RollupSpec spec;

  WindowMeasurePlan(MetricQuery query, List<WindowMeasure> measures) {
    this.query = query;
    this.measures = measures;
    this.window = measures.get(0);
    this.partition = query.groups().stream().filter(group -> !followsFromOrder(group)).toList();
    this.framedFilters =
        Stream.concat(query.filters().stream(), window.conditions().stream())
            .filter(filter -> !followsFromOrder(filter))
            .toList();
    this.spec = spec();
  }

  List<WindowMeasure> measures() {
    return measures;
  }

  MetricQuery cells() {
    List<LookupJoin> lookups =
        query.lookups().stream()
            .map(lookup -> followsFromOrder(lookup.condition()) ? lookup.optional() : lookup)
            .toList();
    return spec.askedOf(query.withFilters(framedFilters).withLookups(lookups));
  }

  /** Returns the aggregates over an output row's own source rows that position its frames. */
  List<Aggregate> anchors() {
    List<Aggregate> anchors = new ArrayList<>();
    window.frames().stream().filter(this::isAnchored).forEach(frame -> anchors.add(anchor(frame)));
    if (!window.conditions().isEmpty()) {
      anchors.add(matchingRows());
    }
    return anchors;
  }

  List<String> notices() {
    List<String> notices = new ArrayList<>();
    for (Expr order : window.orders()) {
      Set<SourceColumn> times = order.find(SourceColumn.class);
      times.removeIf(column -> !column.type().isTemporal());
      if (!Collections.disjoint(times, Expr.findIn(partition, SourceColumn.class))) {
        notices.add(
            "A group reads the same date as '%1$s' but does not follow from it, so window frames stay within each group; group by '%1$s' or something computed from it"
                .formatted(DisplayNames.ofValue(query.view(), order)));
      }
      if (!Collections.disjoint(times, Expr.findIn(framedFilters, SourceColumn.class))) {
        notices.add(
            "A filter on a date finer than '%1$s' cuts the frames of the window measures ordered by it; filter on '%1$s' to keep them whole"
                .formatted(DisplayNames.ofValue(query.view(), order)));
      }
    }
    return notices;
  }

  /** Adds a field for each measure to the rows. {@code field} finds their groups and anchors. */
  Relation addTo(Relation rows, Function<Expr, Expr> field, Relation cellRows) {
    Assignment present = Assignment.of(Literal.TRUE);
    Relation cells = cellRows.extend(List.of(present));
    Function<Expr, Expr> cell = expr -> cells.field(spec.grain().indexOf(expr));
    List<Expr> on = new ArrayList<>();
    partition.forEach(
        group -> on.add(Calls.test(Builtin.NOT_DISTINCT, cell.apply(group), field.apply(group))));
    Derivation anchored = anchoredOrders(field);
    for (WindowMeasure.Frame frame : window.frames()) {
      if (frame.range() != WindowMeasure.Range.ALL) {
        Expr at =
            isAnchored(frame)
                ? field.apply(anchor(frame))
                : anchored.derive(frame.order()).orElseThrow();
        on.addAll(inFrame(frame, at, cell.apply(frame.order())));
      }
    }
    if (!window.conditions().isEmpty()) {
      on.add(Calls.isPositive(field.apply(matchingRows())));
    }
    Relation framed = new Relation.Join(Relation.Join.Kind.LEFT, rows, cells, Calls.and(on));
    Expr notEmpty = Aggregate.of(AggregateFunction.MAX, DataType.BOOLEAN, present.field());
    List<Expr> formulas =
        measures.stream().map(measure -> Calls.when(notEmpty, measure.formula())).toList();
    MetricQuery sum = query.view().allRows().grouping(List.copyOf(rows.fields()), formulas);
    return ((Match.Found) new RollupReader(spec, cells.fields(), framed, sum).read()).relation();
  }

  private RollupSpec spec() {
    List<Expr> grain = new ArrayList<>(partition);
    window.frames().stream()
        .filter(frame -> frame.range() != WindowMeasure.Range.ALL)
        .forEach(frame -> grain.add(frame.order()));
    List<Aggregate> components = new ArrayList<>(List.of(Aggregate.ROW_COUNT));
    Set<Aggregate> needed =
        Expr.findIn(measures.stream().map(WindowMeasure::formula).toList(), Aggregate.class);
    if (needed.stream().anyMatch(aggregate -> !aggregate.merges() && !aggregate.ignoresRepeats())) {
      grain.addAll(Expr.findIn(needed, SourceColumn.class));
      return RollupSpec.unordered(grain, List.of());
    }
    for (Aggregate aggregate : needed) {
      if (aggregate.merges()) {
        components.add(aggregate);
        components.addAll(Components.auxiliaries(aggregate));
      } else {
        aggregate.children().stream()
            .filter(child -> !(child instanceof Literal))
            .forEach(grain::add);
      }
    }
    return RollupSpec.unordered(grain, components);
  }

  private boolean followsFromOrder(Expr expr) {
    List<Expr> inputs = new ArrayList<>(List.of(expr));
    for (int i = query.lookups().size() - 1; i >= 0; i--) {
      LookupJoin lookup = query.lookups().get(i);
      if (inputs.stream().anyMatch(lookup::isReadBy)) {
        inputs.add(lookup.condition());
      }
    }
    return Derivation.determines(window.orders(), inputs);
  }

  /** Returns false if a finer order positions the frame, as the day does in a year to date. */
  private boolean isAnchored(WindowMeasure.Frame frame) {
    return frame.range() != WindowMeasure.Range.ALL
        && window.frames().stream()
            .noneMatch(
                other ->
                    other.range() != WindowMeasure.Range.ALL
                        && Derivation.determines(List.of(other.order()), List.of(frame.order()))
                        && !Derivation.determines(List.of(frame.order()), List.of(other.order())));
  }

  private Derivation anchoredOrders(Function<Expr, Expr> field) {
    Map<Expr, Expr> values = new LinkedHashMap<>();
    window.frames().stream()
        .filter(this::isAnchored)
        .forEach(frame -> values.put(frame.order(), field.apply(anchor(frame))));
    return new Derivation(values);
  }

  private Aggregate anchor(WindowMeasure.Frame frame) {
    AggregateFunction end = frame.atFirst() ? AggregateFunction.MIN : AggregateFunction.MAX;
    return Aggregate.of(end, frame.order().type(), frame.order()).where(window.conditions());
  }

  private Aggregate matchingRows() {
    return Aggregate.ROW_COUNT.where(window.conditions());
  }

  /** Returns the conditions for an order value to lie in a frame, which is a range of values. */
  private static List<Expr> inFrame(WindowMeasure.Frame frame, Expr anchor, Expr value) {
    SqlEnvironment environment = SqlEnvironment.ofDefinition(frame.zone());
    Expr shifted = anchor;
    for (Expr offset : frame.offsets()) {
      shifted = ScalarFunctions.call("+", List.of(shifted, offset), environment);
    }
    Expr at = shifted;
    Function<String, Expr> moved =
        sign -> ScalarFunctions.call(sign, List.of(at, frame.length()), environment);
    BiFunction<String, Expr, Expr> is =
        (comparison, bound) -> ScalarFunctions.call(comparison, List.of(value, bound), environment);
    return switch (frame.range()) {
      case ALL -> List.of();
      case CURRENT -> List.of(is.apply("=", at));
      case CUMULATIVE -> List.of(is.apply("<=", at));
      case TRAILING -> List.of(is.apply(">=", moved.apply("-")), is.apply("<", at));
      case TRAILING_INCLUSIVE -> List.of(is.apply(">", moved.apply("-")), is.apply("<=", at));
      case LEADING -> List.of(is.apply(">", at), is.apply("<=", moved.apply("+")));
      case LEADING_INCLUSIVE -> List.of(is.apply(">=", at), is.apply("<", moved.apply("+")));
    };
  }
}
