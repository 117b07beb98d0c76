package dev.quern.rewriter.algebra;

import dev.quern.model.table.DataType;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A constant, held in the Java class that its type names. */
public record Literal(@Nullable Object value, DataType type) implements Expr {
  public static final Literal TRUE = new Literal(true, DataType.BOOLEAN);
  public static final Literal FALSE = new Literal(false, DataType.BOOLEAN);
  public static final Literal NULL = nullOf(DataType.UNKNOWN);

  public static Literal nullOf(DataType type) {
    return new Literal(null, type);
  }

  public static Literal of(boolean value) {
    return value ? TRUE : FALSE;
  }

  public static Literal of(long value) {
    return new Literal(value, value == (int) value ? DataType.INTEGER : DataType.BIGINT);
  }

  public static Literal bigint(long value) {
    return new Literal(value, DataType.BIGINT);
  }

  public static Literal text(String value) {
    return new Literal(value, DataType.TEXT);
  }

  /** Returns quoted text, which becomes a date or a number where one is expected. */
  public static Literal untyped(String value) {
    return new Literal(value, DataType.UNKNOWN);
  }

  /** Returns a decimal, or a double if it has more digits than any decimal. */
  public static Literal of(BigDecimal value) {
    long places = Math.max(0, value.scale());
    long wholeDigits = Math.max(0, (long) value.precision() - value.scale());
    if (wholeDigits + places > DataType.MAX_PRECISION) {
      return new Literal(value.doubleValue(), DataType.DOUBLE);
    }
    return new Literal(
        value.setScale((int) places), DataType.decimal((int) (wholeDigits + places), (int) places));
  }

  public static boolean isNull(Expr expr) {
    return expr instanceof Literal literal && literal.value == null;
  }

  /** Returns the value of {@code expr} if it is a constant of that class. */
  public static <T> Optional<T> valueOf(Expr expr, Class<T> kind) {
    return expr instanceof Literal literal && kind.isInstance(literal.value)
        ? Optional.of(kind.cast(literal.value))
        : Optional.empty();
  }
}
