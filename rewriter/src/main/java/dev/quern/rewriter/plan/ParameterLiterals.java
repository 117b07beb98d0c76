package dev.quern.rewriter.plan;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.ArrayText;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TypedValue;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.function.Calls;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the values of parameters into constants. They never pass through SQL text. */
final class ParameterLiterals {
  private ParameterLiterals() {}

  static Literal literal(@Nullable Object value) {
    if (value == null) {
      return Literal.NULL;
    } else if (value instanceof TypedValue typed) {
      return new Literal(literal(typed.value()).value(), typed.type());
    } else if (value instanceof String text && text.indexOf('\0') < 0) {
      return Literal.untyped(text);
    } else if (value instanceof Long || value instanceof Integer || value instanceof Short) {
      return Literal.of(((Number) value).longValue());
    } else if (value instanceof BigInteger whole) {
      return Literal.of(new BigDecimal(whole));
    } else if (value instanceof BigDecimal decimal) {
      return Literal.of(decimal);
    } else if (value instanceof Double) {
      return new Literal(value, DataType.DOUBLE);
    } else if (value instanceof Boolean) {
      return new Literal(value, DataType.BOOLEAN);
    } else if (value instanceof LocalDate) {
      return new Literal(value, DataType.DATE);
    } else if (value instanceof LocalDateTime time) {
      return new Literal(time.truncatedTo(ChronoUnit.MICROS), DataType.TIMESTAMP);
    } else if (value instanceof Instant instant) {
      return Calls.instant(instant);
    } else if (value instanceof List<?> elements
        && elements.stream().noneMatch(List.class::isInstance)) {
      elements.forEach(ParameterLiterals::literal);
      return Literal.untyped(ArrayText.write(elements));
    }
    throw new QuernException(
        ErrorCode.INVALID_VALUE,
        "A parameter must be a number, a boolean, a date, null, text without NUL characters, or a list of those");
  }
}
