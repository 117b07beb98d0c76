package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.SourceColumn;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Comparisons, the logical operators and tests for NULL. */
final class Comparisons {
  /** Text is read as this type where a double could not tell two numbers apart. */
  private static final DataType EXACT_TEXT = DataType.decimal(DataType.MAX_PRECISION, 10);

  private Comparisons() {}

  static void register(FunctionRegistry functions) {
    functions.add("=", args -> compare(Builtin.EQUAL, args));
    functions.add("<>", args -> compare(Builtin.NOT_EQUAL, args));
    functions.add("<", args -> compare(Builtin.LESS, args));
    functions.add("<=", args -> compare(Builtin.LESS_OR_EQUAL, args));
    functions.add(">", args -> compare(Builtin.GREATER, args));
    functions.add(">=", args -> compare(Builtin.GREATER_OR_EQUAL, args));
    functions.add("IS NOT DISTINCT FROM", args -> compare(Builtin.NOT_DISTINCT, args));
    functions.add("IN", args -> compare(Builtin.IN, args));
    functions.add("BETWEEN", Comparisons::between);
    functions.add(
        "BETWEEN SYMMETRIC",
        args -> Calls.or(between(args), between(args.with(args.get(0), args.get(2), args.get(1)))));
    functions.add("AND", args -> logic(Builtin.AND, args));
    functions.add("OR", args -> logic(Builtin.OR, args));
    functions.add("NOT", args -> logic(Builtin.NOT, args));
    functions.add("IS NULL", args -> Calls.isNull(testable(args.get(0))));
    functions.add("IS NOT NULL", args -> Calls.isNotNull(testable(args.get(0))));
  }

  static Expr compare(Builtin operator, Arguments args) {
    if (TextOrigins.needsPairs(args.values())) {
      Stream<Expr> others = args.values().stream().skip(1);
      return Calls.or(
          others.map(other -> compare(Builtin.EQUAL, args.with(args.get(0), other))).toList());
    }
    return Calls.of(operator, DataType.BOOLEAN, comparable(args));
  }

  private static List<Expr> comparable(Arguments args) {
    List<Expr> values = args.values();
    if (any(values, type -> type.is(DataType.Kind.INTERVAL))) {
      return args.map(i -> Intervals.micros(args.as(i, DataType.INTERVAL)));
    }
    if (!args.isQuery() && any(values, DataType::isExactNumber)) {
      values = values.stream().map(Comparisons::attributeAsExactNumber).toList();
    }
    if (any(values, DataType::isExactNumber)
        && !any(values, type -> !type.isExactNumber() && !type.is(DataType.Kind.UNKNOWN))) {
      // Engines compare exact numbers exactly, and a cast would hide the column from routing.
      return values.stream().map(Casts::asNumber).toList();
    }
    if (args.isQuery()) {
      values = values.stream().map(TimeBoundFolding::evaluate).toList();
    }
    if (any(values, type -> type.is(DataType.Kind.DATE))) {
      values =
          values.stream().map(v -> v instanceof Literal ? Zones.local(v, args.zone()) : v).toList();
    }
    if (!args.isQuery()) {
      if (values.stream().anyMatch(Zones::isZoneless)) {
        values = values.stream().map(value -> TimeCasts.withoutZone(value, false)).toList();
      }
      values = textAsOtherSide(values, args.environment());
    }
    return Casts.unify(args.name(), TextOrigins.comparable(values), args.environment());
  }

  /** As doubles, two long ids can be equal, and one user would see another's rows. */
  private static Expr attributeAsExactNumber(Expr value) {
    return value.type().is(DataType.Kind.TEXT)
            && value.readsViewer()
            && !value.contains(SourceColumn.class)
        ? Calls.cast(value, EXACT_TEXT)
        : value;
  }

  /** Spark reads text as the type that it is compared with. */
  private static List<Expr> textAsOtherSide(List<Expr> values, SqlEnvironment environment) {
    for (Expr other : values) {
      DataType type = other.type();
      if (type.isNumber() || type.isTemporal() || type.is(DataType.Kind.BOOLEAN)) {
        DataType number = type.is(DataType.Kind.BIGINT) ? EXACT_TEXT : DataType.DOUBLE;
        DataType target = type.isNumber() ? number : type;
        return values.stream()
            .map(v -> v.type().is(DataType.Kind.TEXT) ? Casts.explicit(v, target, environment) : v)
            .toList();
      }
    }
    return values;
  }

  private static boolean any(List<Expr> values, Predicate<DataType> test) {
    return values.stream().map(Expr::type).anyMatch(test);
  }

  private static Expr testable(Expr value) {
    return Intervals.isInterval(value) ? Intervals.micros(value) : Casts.toColumn(value);
  }

  private static Expr between(Arguments args) {
    return Calls.and(
        compare(Builtin.GREATER_OR_EQUAL, args.with(args.get(0), args.get(1))),
        compare(Builtin.LESS_OR_EQUAL, args.with(args.get(0), args.get(2))));
  }

  private static Expr logic(Builtin operator, Arguments args) {
    return Calls.of(operator, DataType.BOOLEAN, args.map(args::condition));
  }
}
