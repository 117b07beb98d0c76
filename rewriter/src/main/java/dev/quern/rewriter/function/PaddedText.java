package dev.quern.rewriter.function;

import com.google.common.collect.Sets;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TextOrigin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Emulates PostgreSQL's {@code char(n)}, which is not a type here. A function that takes such a
 * cast as an operand gets the text with or without its padding, as in PostgreSQL. Anywhere else,
 * text that needs padding fails.
 */
public final class PaddedText {
  private static final String MARK = "unpadded_char";

  private static final Set<String> PATTERN_TESTS = Set.of("LIKE", "ILIKE", "SIMILAR TO", "~", "~*");
  private static final Set<String> SEE_PADDING =
      Sets.union(PATTERN_TESTS, Set.of("concat", "concat_ws", "format", "octet_length"));

  private PaddedText() {}

  static void register(FunctionRegistry functions) {
    functions.add("CHAR(n)", PaddedText::cast);
  }

  /** Without a size, the text keeps its own length. */
  private static Expr cast(Arguments args) {
    Expr text = args.text(0);
    if (args.size() == 2) {
      return FunctionTable.call(MARK, text, args.get(1));
    }
    return Literal.valueOf(text, String.class).filter(known -> !known.endsWith(" ")).isPresent()
        ? text
        : FunctionTable.call(MARK, text, FunctionTable.call("length", text));
  }

  static List<Expr> asOperands(String function, List<Expr> operands, SqlEnvironment environment) {
    if (function.equals("array_contains") && operands.size() == 2) {
      Expr array = operands.get(0);
      return List.of(array, TextOrigins.against(array.type().origin(), trimmed(operands.get(1))));
    }
    List<Expr> values =
        environment.isQuery() && SEE_PADDING.contains(function)
            ? IntStream.range(0, operands.size())
                .mapToObj(i -> takesAsText(function, i) ? operands.get(i) : padded(operands.get(i)))
                .toList()
            : operands;
    if (OperatorGroups.CHOICES.contains(function)
        || values.stream().noneMatch(PaddedText::isCast)) {
      return values;
    }
    return values.stream().map(value -> besideCast(function, value)).toList();
  }

  /** Adapts an operand of a call in which some operand is a cast to {@code char(n)}. */
  private static Expr besideCast(String function, Expr value) {
    DataType type = value.type();
    if (OperatorGroups.COMPARISONS.contains(function)
        && (type.is(DataType.Kind.UNKNOWN) || type.origin().equals(TextOrigin.VARCHAR))) {
      return FunctionTable.call("rtrim", value);
    }
    return SEE_PADDING.contains(function) && isCast(value)
        ? FunctionTable.call(
            "rpad", value.children().get(0), value.children().get(1), Literal.text(" "))
        : trimmed(value);
  }

  /** A pattern, a format and a separator are text, and so lose their padding. */
  private static boolean takesAsText(String function, int operand) {
    return switch (function) {
      case "concat" -> false;
      case "concat_ws", "format" -> operand == 0;
      default -> operand > 0;
    };
  }

  /** Restores the padding of a column, which is stored without it. */
  private static Expr padded(Expr value) {
    int size = value.type().origin().size();
    return size == 0 || !value.type().is(DataType.Kind.TEXT)
        ? value
        : FunctionTable.call("rpad", value, Literal.of(size), Literal.text(" "));
  }

  /** Strips the padding, as a cast to another type does. */
  public static Expr trimmed(Expr value) {
    return isCast(value)
        ? FunctionTable.call(
            "rtrim", FunctionTable.call("left", value.children().toArray(Expr[]::new)))
        : value;
  }

  private static boolean isCast(Expr value) {
    return value instanceof Call call && call.functionName().equals(MARK);
  }
}
