package dev.quern.rewriter.plan;

import static java.util.stream.Collectors.joining;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MeasureRef;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.NumberCasts;
import dev.quern.rewriter.rollup.DisplayNames;
import dev.quern.rewriter.syntax.Binder;
import dev.quern.rewriter.syntax.Form;
import dev.quern.rewriter.view.Measure;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Checks how a query uses measures, and expands them in the aggregation that evaluates them. */
final class MeasureUse {
  private final StepResult input;
  private final Binder binder;
  private final MetricQueries metricQueries;
  private final Set<String> names = new LinkedHashSet<>();

  MeasureUse(StepResult input, Binder binder, MetricQueries metricQueries) {
    this.input = input;
    this.binder = binder;
    this.metricQueries = metricQueries;
  }

  /** Returns the expression, after checking that it holds no unevaluated measure. */
  static Expr evaluated(Expr expr) {
    Optional<MeasureRef> measure = expr.find(MeasureRef.class).stream().findFirst();
    if (measure.isPresent()) {
      throw new Unevaluated(measure.get().name());
    }
    return expr;
  }

  static boolean isBareMeasure(Expr expr) {
    return expr instanceof MeasureRef
        || (expr instanceof Call call && NumberCasts.isCast(call) && isBareMeasure(call.arg(0)));
  }

  List<String> names() {
    return List.copyOf(names);
  }

  /** Returns the formula for one aggregate call of the query. */
  Expr formula(Form.Aggregation call, List<Expr> operands) {
    List<Expr> args = Binder.arguments(call, operands);
    operands.subList(args.size(), operands.size()).forEach(MeasureUse::evaluated);
    Optional<MeasureRef> used = Expr.findIn(args, MeasureRef.class).stream().findFirst();
    boolean isMeasureCall = AggregateFunctions.MEASURE.contains(call.name());
    if (used.isEmpty()) {
      if (isMeasureCall) {
        throw notAMeasure(args);
      }
      return binder.bind(call, operands);
    }
    String name = used.get().name();
    if (!(input instanceof StepResult.OfView rows)) {
      throw misuse(
          "Measure '"
              + name
              + "' cannot be evaluated after a join, LIMIT or window function that may repeat or drop the view's rows; apply MEASURE() first, in a subquery");
    }
    if (!rows.source().lookups().stream()
        .allMatch(new Uniqueness(metricQueries.all())::matchesOnce)) {
      throw misuse(
          "Measure '"
              + name
              + "' cannot be evaluated after a join that could repeat the view's rows; join on all the columns that the other side is grouped by");
    }
    Measure measure = rows.view().measure(name).orElseThrow();
    boolean evaluates =
        isMeasureCall || call.name().equals("sum") || call.name().equals(measure.outerAggregate());
    if (!evaluates || call.distinct() || args.size() != 1) {
      throw misuse(
          "%1$s cannot aggregate measure '%2$s' again; write MEASURE(%2$s)"
              .formatted(call.name().toUpperCase(Locale.ROOT), name));
    }
    names.add(name);
    return binder.filtered(expand(args.get(0), measure), call, operands);
  }

  /** Sees through casts, and reads {@code CASE WHEN c THEN m END} as a filter. */
  private Expr expand(Expr use, Measure measure) {
    if (use instanceof MeasureRef) {
      return metricQueries.bindClock(measure.formula());
    }
    if (use instanceof Call cast && NumberCasts.isCast(cast)) {
      return Calls.of(cast.operator(), cast.type(), expand(cast.arg(0), measure));
    }
    if (use instanceof Call choice && choice.is(Builtin.CASE)) {
      return expandChoice(choice.children(), measure);
    }
    throw misuse(
        "Measure '%1$s' must be evaluated before it is computed with; write MEASURE(%1$s) and compute with that"
            .formatted(measure.name()));
  }

  /** Expands a CASE, each branch of which must give the measure or NULL. */
  private Expr expandChoice(List<Expr> parts, Measure measure) {
    IntPredicate isResult = i -> i % 2 == 1 || i == parts.size() - 1;
    List<Expr> results =
        IntStream.range(0, parts.size())
            .filter(isResult)
            .mapToObj(parts::get)
            .filter(result -> !Literal.isNull(result))
            .distinct()
            .toList();
    if (results.size() != 1) {
      throw misuse(
          "A CASE around measure '%1$s' may give only it or NULL; leave out the ELSE, or compute with MEASURE(%1$s) FILTER (WHERE ...)"
              .formatted(measure.name()));
    }
    List<Expr> test = new ArrayList<>();
    for (Expr part : parts) {
      Literal givesMeasure = Literal.isNull(part) ? Literal.FALSE : Literal.TRUE;
      test.add(isResult.test(test.size()) ? givesMeasure : evaluated(part));
    }
    boolean isFirstBranchOnly =
        IntStream.range(2, parts.size())
            .filter(isResult)
            .mapToObj(parts::get)
            .allMatch(Literal::isNull);
    Expr chosen = isFirstBranchOnly ? test.get(0) : Calls.of(Builtin.CASE, DataType.BOOLEAN, test);
    return AggregateFunctions.filtered(expand(results.get(0), measure), chosen);
  }

  private QuernException notAMeasure(List<Expr> args) {
    if (!(input instanceof StepResult.OfView rows) || args.size() != 1) {
      return misuse(
          "MEASURE() takes one measure of a metric view, which has not been aggregated yet");
    }
    String known = rows.view().measures().stream().map(Measure::name).collect(joining(", "));
    return misuse(
        "'%s' is not a measure; the measures of '%s' are %s"
            .formatted(DisplayNames.ofValue(rows.view(), args.get(0)), rows.view().name(), known));
  }

  private static QuernException misuse(String message) {
    return new QuernException(ErrorCode.INVALID_MEASURE_USE, message);
  }

  /** The planner adds this error's position, which the relational tree does not know. */
  static final class Unevaluated extends QuernException {
    private static final long serialVersionUID = 1L;

    final String measure;

    Unevaluated(String measure) {
      super(
          ErrorCode.INVALID_MEASURE_USE,
          "Measure '%1$s' has no value for a single row; aggregate it with MEASURE(%1$s), and filter on it with HAVING"
              .formatted(measure));
      this.measure = measure;
    }
  }
}
