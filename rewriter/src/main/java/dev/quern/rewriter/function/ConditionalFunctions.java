package dev.quern.rewriter.function;

import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.util.ArrayList;
import java.util.List;

/** Functions that pick one of their arguments. */
final class ConditionalFunctions {
  /** GREATEST compares every pair, so more arguments would exceed the size of an expression. */
  private static final int MAX_ARGUMENTS = 500;

  private ConditionalFunctions() {}

  static void register(FunctionRegistry functions) {
    functions.add("iff", args -> Comparisons.choose(args.expect(3)));
    functions.add(List.of("nvl", "ifnull"), args -> Comparisons.coalesce(args.expect(2)));
    functions.add(
        "nvl2",
        args -> Comparisons.choose(args.with(isNotNull(args.expect(3)), args.get(1), args.get(2))));
    functions.add("isnull", args -> Calls.not(isNotNull(args.expect(1))));
    functions.add("isnotnull", args -> isNotNull(args.expect(1)));
    functions.add("zeroifnull", args -> Comparisons.coalesce(withZero(args)));
    functions.add("nullifzero", args -> Comparisons.nullIf(withZero(args)));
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
      operands.add(
          Calls.and(
              values.stream()
                  .skip(i + 1L)
                  .map(other -> Calls.or(Calls.isNull(other), Calls.test(beats, value, other)))
                  .toList()));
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
    return Comparisons.choose(args.with(operands));
  }
}
