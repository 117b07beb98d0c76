package dev.quern.rewriter.function;

import com.google.common.base.CharMatcher;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TextOrigin;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.SourceColumn;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Compares text that is a {@code uuid} or a {@code char(n)} in its source as PostgreSQL does. The
 * other operand is normalized to the form in which the column is stored, so every engine and route
 * gives the same result.
 */
public final class TextOrigins {

  private static final Pattern UUID = Pattern.compile("(?:\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");

  private TextOrigins() {}

  /** Normalizes the operands for a comparison of the first with each of the others. */
  public static List<Expr> comparable(List<Expr> values) {
    if (values.stream().noneMatch(TextOrigins::needsNormalizing)) {
      return values;
    }
    return IntStream.range(0, values.size())
        .mapToObj(i -> against(values.get(i == 0 ? 1 : 0).type().origin(), values.get(i)))
        .toList();
  }

  /** Returns whether the first operand may need normalizing differently for each of the others. */
  static boolean needsPairs(List<Expr> values) {
    return values.size() > 2
        && !needsNormalizing(values.get(0))
        && values.stream().anyMatch(TextOrigins::needsNormalizing);
  }

  private static boolean needsNormalizing(Expr value) {
    return value.type().origin().is(TextOrigin.Type.CHAR)
        || value.type().origin().is(TextOrigin.Type.UUID);
  }

  /** Normalizes a value for a comparison with text of some origin. */
  static Expr against(TextOrigin other, Expr value) {
    TextOrigin own = value.type().origin();
    boolean isUntyped = value.type().is(DataType.Kind.UNKNOWN);
    if (!isUntyped && !value.type().is(DataType.Kind.TEXT)) {
      return value;
    }
    Optional<String> constant = Literal.valueOf(value, String.class);
    // Against text, PostgreSQL casts the char to text, and the other side's blanks then count.
    if ((own.is(TextOrigin.Type.CHAR) && own.size() == 0)
        || (other.is(TextOrigin.Type.CHAR) && (isUntyped || own.is(TextOrigin.Type.VARCHAR)))) {
      return constant
          .<Expr>map(text -> new Literal(CharMatcher.is(' ').trimTrailingFrom(text), value.type()))
          .orElseGet(() -> Literal.isNull(value) ? value : FunctionTable.call("rtrim", value));
    }
    if (!other.is(TextOrigin.Type.UUID)) {
      return value;
    }
    DataType uuid = DataType.TEXT.from(other);
    // ViewerFolding makes the cast a constant.
    return value instanceof Call call && call.operator() instanceof Operator.OfViewer
        ? new Call(Builtin.CAST, List.of(value), uuid)
        : constant.<Expr>map(text -> constant(text, uuid)).orElse(value);
  }

  /** Clients see the column as text, so a constant such as 'none' is allowed and kept as it is. */
  static Literal constant(String text, DataType type) {
    TextOrigin origin = type.origin();
    if (origin.is(TextOrigin.Type.UUID)) {
      return new Literal(asUuid(text), type);
    }
    boolean isNoLabel = origin.is(TextOrigin.Type.ENUM) && !origin.labels().contains(text);
    return new Literal(text, type.from(isNoLabel ? TextOrigin.TEXT : origin.unsized()));
  }

  private static String asUuid(String text) {
    String bare =
        text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : text;
    return UUID.matcher(bare).matches()
        ? bare.replace("-", "")
            .toLowerCase(Locale.ROOT)
            .replaceFirst("(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-")
        : text;
  }

  /** Sets a result's origin. Only a choice and an array's element keep that of their operands. */
  static Expr result(String function, List<Expr> args, Expr result) {
    if (!result.type().equals(DataType.TEXT)) {
      return result;
    }
    if (OperatorGroups.ELEMENTS.contains(function)) {
      return withOrigin(result, args.get(0).type().origin());
    }
    if (!OperatorGroups.TESTS_AND_CHOICES.contains(function)) {
      return cast(result, DataType.TEXT);
    }
    if (!(result instanceof Call choice
        && (choice.is(Builtin.CASE) || choice.is(Builtin.COALESCE)))) {
      return result;
    }
    List<Expr> operands = choice.children();
    // PostgreSQL looks at the ELSE of a CASE first.
    int first = choice.is(Builtin.CASE) ? operands.size() - 1 : 0;
    return withOrigin(
        choice,
        IntStream.range(0, operands.size())
            .mapToObj(i -> operands.get((first + i) % operands.size()))
            .filter(operand -> operand.type().is(DataType.Kind.TEXT) && !Literal.isNull(operand))
            .map(operand -> operand.type().origin())
            .reduce(TextOrigin::or)
            .orElse(TextOrigin.TEXT));
  }

  /** Gives the result of a cast the origin that the cast names. */
  public static Expr cast(Expr value, DataType type) {
    TextOrigin own = value.type().origin();
    if (!type.equals(DataType.TEXT) || own.equals(type.origin())) {
      return value;
    }
    // Without a cast around it, it would be equal to the column, and could be replaced by that.
    return own.is(TextOrigin.Type.TEXT)
            || own.is(TextOrigin.Type.VARCHAR)
            || value instanceof Literal
        ? withOrigin(value, type.origin())
        : new Call(Builtin.CAST, List.of(value), type);
  }

  /** Sets the origin, keeping the expression equal if possible so the same rollups serve it. */
  static Expr withOrigin(Expr value, TextOrigin origin) {
    DataType type = value.type().from(origin);
    if (value.type().origin().equals(origin)) {
      return value;
    } else if (value instanceof Literal literal) {
      return new Literal(literal.value(), type);
    } else if (value instanceof SourceColumn column) {
      return new SourceColumn(column.path(), column.name(), type);
    }
    return value instanceof Call call
        ? new Call(call.operator(), call.children(), type)
        : new Call(Builtin.CAST, List.of(value), type);
  }
}
