package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Functions that pick one of their arguments. */
final class ConditionalFunctions {
  /** GREATEST compares every pair, so more arguments would exceed the size of an expression. */
  private static final int MAX_ARGUMENTS = 500;

  private ConditionalFunctions() {}

  static void register(FunctionRegistry functions) {
    functions.add("CASE", ConditionalFunctions::choose);
    functions.add("coalesce", args -> coalesce(args.expect(1, Integer.MAX_VALUE)));
    functions.add("nullif", ConditionalFunctions::nullIf);
    functions.add(List.of("if", "iff"), args -> choose(args.expect(3)));
    functions.add(List.of("nvl", "ifnull"), args -> coalesce(args.expect(2)));
    functions.add(
        "nvl2", args -> choose(args.with(isNotNull(args.expect(3)), args.get(1), args.get(2))));
    functions.add("isnull", args -> Calls.not(isNotNull(args.expect(1))));
    functions.add("isnotnull", args -> isNotNull(args.expect(1)));
    functions.add("zeroifnull", args -> coalesce(withZero(args)));
    functions.add("nullifzero", args -> nullIf(withZero(args)));
    functions.add("greatest", args -> extreme(Builtin.GREATER_OR_EQUAL, args));
    functions.add("least", args -> extreme(Builtin.LESS_OR_EQUAL, args));
    functions.add("decode", Rewrite.inDefinitions(ConditionalFunctions::decode));
  }

  private static Expr isNotNull(Arguments args) {
    return Calls.isNotNull(Casts.toColumn(args.get(0)));
  }

  private static Arguments withZero(Arguments args) {
    return args.with(args.expect(1).number(0), Literal.of(0));
  }

  /** Picks the first value that beats all later ones that are not NULL. */
  private static Expr extreme(Builtin beats, Arguments args) {
    List<Expr> values = NumberCasts.unifyChoices(args.expect(1, MAX_ARGUMENTS));
    List<Expr> operands = new ArrayList<>();
    for (int i = 0; i < values.size() - 1; i++) {
      Expr value = values.get(i);
      UnaryOperator<Expr> loses =
          other -> Calls.or(Calls.isNull(other), Calls.test(beats, value, other));
      operands.add(Calls.and(values.stream().skip(i + 1L).map(loses).toList()));
      operands.add(value);
    }
    Expr last = values.get(values.size() - 1);
    operands.add(last);
    return values.size() == 1 ? last : Calls.of(Builtin.CASE, last.type(), operands);
  }

  private static Expr decode(Arguments args) {
    args.expect(3, Integer.MAX_VALUE);
    List<Expr> operands = new ArrayList<>();
    for (int i = 1; i + 1 < args.size(); i += 2) {
      operands.add(Comparisons.compare(Builtin.NOT_DISTINCT, args.with(args.get(0), args.get(i))));
      operands.add(args.get(i + 1));
    }
    operands.add(args.size() % 2 == 0 ? args.get(args.size() - 1) : Literal.NULL);
    return choose(args.with(operands));
  }

  static Expr choose(Arguments args) {
    int last = args.size() - 1;
    IntPredicate isResult = i -> i % 2 == 1 || i == last;
    List<Expr> results =
        IntStream.rangeClosed(0, last).filter(isResult).mapToObj(args::get).toList();
    if (results.stream().anyMatch(Intervals::isInterval)) {
      Expr chosen = args.as(last, DataType.INTERVAL);
      for (int i = last - 2; i >= 0; i -= 2) {
        chosen = Intervals.ifElse(args.condition(i), args.as(i + 1, DataType.INTERVAL), chosen);
      }
      return chosen;
    }
    Iterator<Expr> unified = NumberCasts.unifyChoices(args.with(results)).iterator();
    List<Expr> operands = args.map(i -> isResult.test(i) ? unified.next() : args.condition(i));
    return Calls.of(Builtin.CASE, operands.get(last).type(), operands);
  }

  private static Expr coalesce(Arguments args) {
    if (args.values().stream().anyMatch(Intervals::isInterval)) {
      return args.unified().stream()
          .reduce((a, b) -> Intervals.ifElse(Calls.isNotNull(Intervals.micros(a)), a, b))
          .orElseThrow();
    }
    List<Expr> values = NumberCasts.unifyChoices(args);
    return Calls.of(Builtin.COALESCE, values.get(0).type(), values);
  }

  private static Expr nullIf(Arguments args) {
    Expr same = Comparisons.compare(Builtin.EQUAL, args.expect(2));
    return choose(args.with(same, Literal.NULL, asCompared(args)));
  }

  /** PostgreSQL's NULLIF returns its first number in the comparison's kind, at its own scale. */
  private static Expr asCompared(Arguments args) {
    Expr first = args.get(0);
    if (!args.isQuery() || !first.type().isExactNumber()) {
      return first;
    }
    return switch (args.type(1).kind()) {
      case DOUBLE -> Calls.cast(first, DataType.DOUBLE);
      case DECIMAL -> NumberCasts.asFraction(first);
      default -> first;
    };
  }
}
