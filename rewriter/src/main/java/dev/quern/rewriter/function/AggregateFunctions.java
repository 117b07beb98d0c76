package dev.quern.rewriter.function;

import com.google.common.collect.Sets;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.algebra.Window;
import dev.quern.rewriter.algebra.WindowMeasure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The aggregates that users write, each as a formula over components. {@code AVG(x)} is {@code
 * SUM(x) / COUNT(x)}, so it rolls up, and shares its sum with {@code SUM(x)}.
 */
public final class AggregateFunctions {
  /** The aggregate that evaluates a measure, and its alias. */
  public static final Set<String> MEASURE = Set.of("measure", "agg");

  private static final Map<String, Rewrite> FORMULAS =
      Map.ofEntries(
          Map.entry("count", AggregateFunctions::count),
          Map.entry("sum", AggregateFunctions::total),
          Map.entry("min", args -> extreme(AggregateFunction.MIN, args)),
          Map.entry("max", args -> extreme(AggregateFunction.MAX, args)),
          Map.entry("avg", AggregateFunctions::average),
          Map.entry("string_agg", Rewrite.inQueries(OrderedAggregates::joined)),
          Map.entry("mode", Rewrite.inQueries(OrderedAggregates::mode)),
          Map.entry("regr_count", args -> count(BivariateStatistics.of(args).x())),
          Map.entry("regr_avgy", args -> mean(BivariateStatistics.of(args).x())),
          Map.entry("regr_avgx", args -> mean(BivariateStatistics.of(args).y())),
          Map.entry("regr_slope", args -> BivariateStatistics.of(args).slope()),
          Map.entry("regr_intercept", args -> BivariateStatistics.of(args).intercept()),
          Map.entry("regr_r2", args -> BivariateStatistics.of(args).determination()),
          Map.entry("var_pop", AggregateFunctions::populationVariance),
          Map.entry("var_samp", AggregateFunctions::sampleVariance),
          Map.entry("variance", AggregateFunctions::sampleVariance),
          Map.entry("stddev_pop", args -> FunctionTable.call("sqrt", populationVariance(args))),
          Map.entry("stddev_samp", AggregateFunctions::sampleDeviation),
          Map.entry("stddev", AggregateFunctions::sampleDeviation),
          Map.entry("std", AggregateFunctions::sampleDeviation),
          Map.entry("mean", AggregateFunctions::average),
          Map.entry("try_avg", AggregateFunctions::average),
          Map.entry("try_sum", AggregateFunctions::totalOrNull),
          Map.entry("count_if", args -> filtered(Aggregate.ROW_COUNT, args.expect(1).condition(0))),
          Map.entry("approx_count_distinct", AggregateFunctions::approximateCount),
          Map.entry("any_value", args -> anyValue(AggregateFunction.MIN, args)),
          Map.entry("first", args -> anyValue(AggregateFunction.MIN, args)),
          Map.entry("last", args -> anyValue(AggregateFunction.MAX, args)),
          Map.entry("min_by", args -> atExtreme(AggregateFunction.MIN_BY, args)),
          Map.entry("max_by", args -> atExtreme(AggregateFunction.MAX_BY, args)),
          Map.entry("bool_and", args -> truth(AggregateFunction.MIN, args)),
          Map.entry("every", args -> truth(AggregateFunction.MIN, args)),
          Map.entry("bool_or", args -> truth(AggregateFunction.MAX, args)),
          Map.entry("any", args -> truth(AggregateFunction.MAX, args)),
          Map.entry("some", args -> truth(AggregateFunction.MAX, args)),
          Map.entry("covar_pop", args -> BivariateStatistics.of(args).populationCovariance()),
          Map.entry("covar_samp", args -> BivariateStatistics.of(args).sampleCovariance()),
          Map.entry("corr", args -> BivariateStatistics.of(args).correlation()),
          Map.entry("median", Percentiles::median),
          Map.entry("percentile", Percentiles::exact),
          Map.entry("percentile_approx", Percentiles::approximate),
          Map.entry("approx_percentile", Percentiles::approximate),
          Map.entry("percentile_cont", Percentiles::continuous),
          Map.entry("percentile_disc", Percentiles::discrete));

  /** The standard error of an engine's HyperLogLog sketches. */
  private static final double SKETCH_ERROR = 0.01625;

  private AggregateFunctions() {}

  static Set<String> names() {
    return Sets.union(FORMULAS.keySet(), MEASURE);
  }

  public static boolean isAggregate(String name) {
    return FORMULAS.containsKey(name) || MEASURE.contains(name);
  }

  /** Returns whether it takes WITHIN GROUP, whose key and direction are its last two arguments. */
  public static boolean isOrdered(String name) {
    return name.equals("percentile_cont") || name.equals("percentile_disc") || name.equals("mode");
  }

  /** Returns the formula for a call, whose leaves are {@link Aggregate}s. */
  public static Expr call(String name, List<Expr> args, SqlEnvironment environment) {
    Rewrite formula = FORMULAS.get(name);
    if (formula == null) {
      throw ScalarFunctions.unknown(name);
    }
    if (args.stream()
        .anyMatch(arg -> arg.contains(Aggregate.class) || arg.contains(Window.class))) {
      throw new QuernException(
          ErrorCode.INVALID_QUERY, name + " cannot contain another aggregate or a window function");
    }
    boolean counts = name.equals("count") || name.equals("approx_count_distinct");
    return EnumOrder.call(
        name,
        counts ? args : TextCollation.asPlainText(args),
        values -> formula.apply(new Arguments(name, values, environment)));
  }

  /** Applies DISTINCT to each aggregate of a formula. */
  public static Expr distinct(Expr formula) {
    Set<Aggregate> parts = formula.find(Aggregate.class);
    if (parts.stream()
        .anyMatch(
            part ->
                OrderedAggregates.sortsByOtherKeys(part)
                    || part.function() == AggregateFunction.MODE)) {
      throw new QuernException(
          ErrorCode.INVALID_QUERY,
          "With DISTINCT, string_agg can only sort by its value; mode takes no DISTINCT");
    }
    if (parts.stream()
        .anyMatch(
            part -> part.args().isEmpty() || part.function() == AggregateFunction.COVARIANCE)) {
      throw new QuernException(
          ErrorCode.INVALID_QUERY, "DISTINCT does not apply to count_if, corr or a covariance");
    }
    return mapAggregates(
        formula,
        part ->
            part.function().ignoresRepeats()
                ? part
                : new Aggregate(
                    part.function(), true, part.args(), part.conditions(), part.type()));
  }

  /** Applies a FILTER condition to each aggregate of a formula. */
  public static Expr filtered(Expr formula, Expr condition) {
    List<Expr> conditions = Calls.conjuncts(condition);
    return formula.replace(
        part ->
            part instanceof WindowMeasure window
                ? window.where(conditions)
                : part instanceof Aggregate found ? found.where(conditions) : null);
  }

  public static Expr mapAggregates(Expr formula, Function<Aggregate, Expr> mapping) {
    return formula.replace(part -> part instanceof Aggregate found ? mapping.apply(found) : null);
  }

  public static Aggregate count(Expr value) {
    return Aggregate.of(AggregateFunction.COUNT, DataType.BIGINT, value);
  }

  /** Returns a sum in a type wide enough for partial sums to be added in any order. */
  public static Aggregate sum(Expr number) {
    DataType type =
        switch (number.type().kind()) {
          case INTEGER -> DataType.BIGINT;
          case DOUBLE -> DataType.DOUBLE;
          default -> DataType.decimal(DataType.MAX_PRECISION, number.type().scale());
        };
    return Aggregate.of(AggregateFunction.SUM, type, number);
  }

  private static Expr count(Arguments args) {
    return Aggregate.of(
        AggregateFunction.COUNT,
        DataType.BIGINT,
        args.values().stream().map(Casts::toColumn).toArray(Expr[]::new));
  }

  /** Counts exactly, unless the engine has sketches that are as precise as the call asks. */
  private static Expr approximateCount(Arguments args) {
    Expr value = Casts.toColumn(args.expect(1, 2).get(0));
    boolean toleratesSketch =
        args.size() == 1 || Percentiles.fraction(args, 1).doubleValue() >= SKETCH_ERROR;
    boolean hashes =
        !value.type().is(DataType.Kind.TEXT_ARRAY) && !value.type().is(DataType.Kind.OTHER);
    return toleratesSketch && hashes && args.environment().hasSketches()
        ? Calls.of(
            Builtin.SKETCH_COUNT,
            DataType.BIGINT,
            Aggregate.of(AggregateFunction.SKETCH, DataType.TEXT, value))
        : distinct(count(value));
  }

  private static Expr totalOrNull(Arguments args) {
    Expr total = total(args);
    return total.type().isInteger()
        ? TryCasts.of(sum(args.number(0)), total.type(), args.environment())
        : total;
  }

  /** Rows have no order, so any value will do. An extreme is the same on every route. */
  private static Expr anyValue(AggregateFunction function, Arguments args) {
    if (args.expect(1, 2).size() == 2 && Literal.valueOf(args.get(1), Boolean.class).isEmpty()) {
      throw args.notConstant(1, "boolean");
    }
    return extreme(function, args.with(args.get(0)));
  }

  private static Expr atExtreme(AggregateFunction function, Arguments args) {
    Expr value = Casts.toColumn(args.expect(2).get(0));
    return Aggregate.of(function, value.type(), value, EnumOrder.key(Casts.toColumn(args.get(1))));
  }

  private static Expr truth(AggregateFunction function, Arguments args) {
    return Aggregate.of(function, DataType.BOOLEAN, args.expect(1).condition(0));
  }

  private static Expr average(Arguments args) {
    Expr value = args.expect(1).get(0);
    if (ArithmeticOperators.isInterval(value)) {
      return Intervals.divide(Intervals.sum(value), count(Intervals.micros(value)));
    }
    Expr number = args.number(0);
    // The average of integers is a double in Spark, and a decimal in PostgreSQL.
    boolean isDecimal =
        number.type().is(DataType.Kind.DECIMAL) || (number.type().isInteger() && args.isQuery());
    return isDecimal ? Division.mean(number) : mean(number);
  }

  private static Expr total(Arguments args) {
    if (ArithmeticOperators.isInterval(args.expect(1).get(0))) {
      return Intervals.sum(args.get(0));
    }
    Expr number = args.expect(1).number(0);
    boolean staysDecimal =
        !number.type().isInteger() || (args.isQuery() && isBigintInPostgres(number));
    return staysDecimal ? sum(number) : Calls.cast(sum(number), DataType.BIGINT);
  }

  /** PostgreSQL sums bigints as a decimal, but arithmetic on small integers makes no bigint. */
  private static boolean isBigintInPostgres(Expr integer) {
    return integer.type().is(DataType.Kind.BIGINT)
        && (!(integer instanceof Call)
            || integer.anyMatch(
                part ->
                    NumberCasts.isMarked(part, DataType.Kind.BIGINT)
                        || ((part instanceof Field || part instanceof SourceColumn)
                            && part.type().is(DataType.Kind.BIGINT))
                        || Literal.valueOf(part, Long.class)
                            .filter(n -> n != n.intValue())
                            .isPresent()));
  }

  private static Expr extreme(AggregateFunction function, Arguments args) {
    Optional<Expr> elapsed =
        Optional.of(args.expect(1).get(0))
            .filter(ArithmeticOperators::isInterval)
            .flatMap(Intervals::elapsed);
    if (elapsed.isPresent()) {
      return Intervals.ofMicros(Aggregate.of(function, DataType.BIGINT, elapsed.get()));
    }
    Expr value = Casts.toColumn(args.expect(1).get(0));
    return Aggregate.of(function, value.type(), value);
  }

  /** Returns the mean as a double, for statistics. */
  static Expr mean(Expr number) {
    return Arithmetic.divide(sum(number), count(number));
  }

  private static Expr populationVariance(Arguments args) {
    return Aggregate.of(AggregateFunction.VARIANCE, DataType.DOUBLE, args.expect(1).number(0));
  }

  private static Expr sampleVariance(Arguments args) {
    Expr count = count(args.number(0));
    return Arithmetic.divide(
        Arithmetic.multiply(populationVariance(args), count),
        Arithmetic.subtract(count, Literal.of(1)));
  }

  private static Expr sampleDeviation(Arguments args) {
    return FunctionTable.call("sqrt", sampleVariance(args));
  }

  /** Rewrites {@code COUNT(1)} as the row count, which every rollup stores. */
  public static Expr canonical(Expr formula) {
    return mapAggregates(
        formula,
        part ->
            part.function() == AggregateFunction.COUNT
                    && !part.distinct()
                    && part.args().stream()
                        .allMatch(a -> a instanceof Literal && !Literal.isNull(a))
                ? Aggregate.ROW_COUNT.where(part.conditions())
                : part);
  }
}
