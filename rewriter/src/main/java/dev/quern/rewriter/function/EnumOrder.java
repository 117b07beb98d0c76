package dev.quern.rewriter.function;

import com.google.common.base.Strings;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TextOrigin;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Sorts an enum's labels in their declared order. Each label gets a sort key, its zero-padded
 * position followed by its text, which every engine sorts alike.
 */
public final class EnumOrder {
  private static final Set<String> COMPARE =
      Set.of("<", "<=", ">", ">=", "BETWEEN", "BETWEEN SYMMETRIC");
  private static final Set<String> PICK = Set.of("greatest", "least", "min", "max", "mode");

  private EnumOrder() {}

  /** Calls a function, on sort keys in place of the values if it orders an enum. */
  static Expr call(String name, List<Expr> args, Function<List<Expr>, Expr> function) {
    Optional<TextOrigin> found =
        args.stream()
            .map(arg -> arg.type().origin())
            .filter(origin -> origin.is(TextOrigin.Type.ENUM))
            .findFirst();
    if (found.isEmpty() || !(COMPARE.contains(name) || PICK.contains(name))) {
      return function.apply(args);
    }
    TextOrigin origin = found.get();
    Expr result = function.apply(args.stream().map(arg -> key(arg, origin)).toList());
    return COMPARE.contains(name)
        ? result
        : TextOrigins.withOrigin(
            FunctionTable.call("substring", result, Literal.of(digits(origin) + 1L)), origin);
  }

  /** Returns the sort key of an enum, and any other value unchanged. */
  public static Expr key(Expr value) {
    TextOrigin origin = value.type().origin();
    return origin.is(TextOrigin.Type.ENUM) ? key(value, origin) : value;
  }

  private static Expr key(Expr value, TextOrigin origin) {
    if (value instanceof Literal constant) {
      return constant.value() instanceof String label ? key(label, origin) : value;
    }
    if (!value.type().origin().equals(origin)) {
      throw QueryErrors.typeMismatch(
          "An enum is ordered only against its own labels; cast it to text to go by code point");
    }
    List<Expr> operands = new ArrayList<>();
    for (String label : origin.labels()) {
      operands.add(Calls.equal(value, Literal.text(label)));
      operands.add(key(label, origin));
    }
    // A stale rollup may hold a label that has since been renamed.
    operands.add(Formulas.failure("Not a label of the enum", value, DataType.TEXT));
    return Calls.of(Builtin.CASE, DataType.TEXT, operands);
  }

  private static Literal key(String label, TextOrigin origin) {
    int place = origin.labels().indexOf(label);
    if (place < 0) {
      throw Literals.invalid(label, "label of the enum; cast that to text to go by code point");
    }
    return Literal.text(Strings.padStart(Integer.toString(place), digits(origin), '0') + label);
  }

  private static int digits(TextOrigin origin) {
    return Integer.toString(origin.labels().size()).length();
  }
}
