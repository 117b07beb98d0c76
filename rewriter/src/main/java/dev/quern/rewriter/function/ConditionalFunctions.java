package dev.quern.rewriter.function;

import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Functions that pick one of their arguments. */
final class ConditionalFunctions {
  /** Each is compared with each, so more would pass the size of an expression. */
  private static final int MOST_RIVALS = 500;

  private ConditionalFunctions() {}

  static void register(BiConsumer<String, Rewrite> functions) {
    functions.accept("iff", args -> Comparisons.choose(args.expect(3)));
    functions.accept("nvl", args -> Comparisons.coalesce(args.expect(2)));
    functions.accept("ifnull", args -> Comparisons.coalesce(args.expect(2)));
    functions.accept(
        "nvl2",
        args -> Comparisons.choose(args.with(isKnown(args.expect(3)), args.get(1), args.get(2))));
    functions.accept("isnull", args -> Calls.test(Builtin.NOT, isKnown(args.expect(1))));
    functions.accept("isnotnull", args -> isKnown(args.expect(1)));
    functions.accept("zeroifnull", args -> Comparisons.coalesce(withZero(args)));
    functions.accept("nullifzero", args -> Comparisons.nullIf(withZero(args)));
    functions.accept("greatest", args -> extreme(Builtin.GREATER_OR_EQUAL, args));
    functions.accept("least", args -> extreme(Builtin.LESS_OR_EQUAL, args));
    functions.accept("decode", Rewrite.inDefinitions(ConditionalFunctions::decode));
  }

  private static Expr isKnown(Arguments args) {
    return Calls.isNotNull(Casts.toColumn(args.get(0)));
  }

  private static Arguments withZero(Arguments args) {
    return args.with(args.expect(1).number(0), Literal.of(0));
  }

  /** The first value that beats all later ones that are not NULL. */
  private static Expr extreme(Builtin beats, Arguments args) {
    List<Expr> values = NumberCasts.unifyChoices(args.expect(1, MOST_RIVALS));
    List<Expr> operands = new ArrayList<>();
    for (int i = 0; i < values.size() - 1; i++) {
      Expr value = values.get(i);
      operands.add(
          Calls.and(
              values.stream()
                  .skip(i + 1L)
                  .map(
                      rival ->
                          Calls.test(
                              Builtin.OR,
                              Calls.test(Builtin.IS_NULL, rival),
                              Calls.test(beats, value, rival)))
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
    return Comparisons.choose(args.with(operands.toArray(Expr[]::new)));
  }
}
