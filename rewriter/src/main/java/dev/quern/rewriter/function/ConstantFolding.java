package dev.quern.rewriter.function;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Computes calls on constants, so that routing sees the date behind {@code now() - interval}. */
final class ConstantFolding {
  private static final int MAX_TEXT_LENGTH = 10_000;

  private ConstantFolding() {}

  static Optional<Expr> fold(Call call) {
    List<Object> values = new ArrayList<>();
    for (Expr arg : call.children()) {
      if (!(arg instanceof Literal literal)) {
        return Optional.empty();
      }
      if (literal.value() == null) {
        return call.is(Builtin.CAST) ? Optional.of(Literal.nullOf(call.type())) : Optional.empty();
      }
      values.add(literal.value());
    }
    try {
      return Optional.ofNullable(compute(call, values))
          .map(value -> new Literal(value, call.type()));
    } catch (ArithmeticException | DateTimeException e) {
      throw new QuernException(ErrorCode.INVALID_VALUE, "Value out of range for " + call.type(), e);
    }
  }

  private static @Nullable Object compute(Call call, List<Object> values) {
    if (call.operator() instanceof Operator.Truncate truncate) {
      return as(call.type(), truncate.unit().truncate(local(values.get(0))));
    }
    if (call.operator() instanceof Operator.Extract extract) {
      return extract.part().of(local(values.get(0)));
    }
    if (!(call.operator() instanceof Builtin builtin) || values.isEmpty()) {
      return null;
    }
    Object first = values.get(0);
    Object last = values.get(values.size() - 1);
    return switch (builtin) {
      case CAST -> cast(first, call.type());
      case EQUAL, NOT_EQUAL ->
          (first instanceof Long && last instanceof Long)
              ? first.equals(last) == (builtin == Builtin.EQUAL)
              : null;
      case ADD, SUBTRACT, MULTIPLY, QUOTIENT, REMAINDER ->
          first instanceof Long a && last instanceof Long b ? arithmetic(builtin, a, b) : null;
      case ADD_MONTHS -> as(call.type(), local(first).plusMonths((Long) last));
      case ADD_DAYS -> as(call.type(), local(first).plusDays((Long) last));
      case ADD_MICROS ->
          first instanceof Instant instant
              ? instant.plus((Long) last, ChronoUnit.MICROS)
              : local(first).plus((Long) last, ChronoUnit.MICROS);
      case DAYS_BETWEEN -> ChronoUnit.DAYS.between((LocalDate) first, (LocalDate) last);
      case MICROS_BETWEEN ->
          first instanceof Instant start
              ? ChronoUnit.MICROS.between(start, (Instant) last)
              : ChronoUnit.MICROS.between(local(first), local(last));
      case TO_LOCAL -> LocalDateTime.ofInstant((Instant) first, ZoneId.of((String) last));
      case FROM_LOCAL -> Literals.instantAt(local(first), ZoneId.of((String) last));
      case CONCAT -> joined(values.stream().map(String.class::cast).toList());
      default -> null;
    };
  }

  /** Leaves long text to the engine, since an alias that is joined to itself doubles it. */
  private static @Nullable String joined(List<String> parts) {
    return parts.stream().mapToLong(String::length).sum() > MAX_TEXT_LENGTH
        ? null
        : String.join("", parts);
  }

  private static @Nullable Long arithmetic(Builtin operator, long a, long b) {
    if (b == 0 && (operator == Builtin.QUOTIENT || operator == Builtin.REMAINDER)) {
      return null;
    }
    return switch (operator) {
      case ADD -> Math.addExact(a, b);
      case SUBTRACT -> Math.subtractExact(a, b);
      case MULTIPLY -> Math.multiplyExact(a, b);
      case QUOTIENT -> b == -1 ? Math.negateExact(a) : a / b;
      default -> a % b;
    };
  }

  private static @Nullable Object cast(Object value, DataType type) {
    if (value instanceof LocalDate || value instanceof LocalDateTime) {
      return type.is(DataType.Kind.DATE) || type.is(DataType.Kind.TIMESTAMP)
          ? as(type, local(value))
          : null;
    }
    if (value instanceof Long || value instanceof BigDecimal) {
      return Literals.number(new BigDecimal(value.toString()), type);
    }
    return null;
  }

  static LocalDateTime local(Object time) {
    return time instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) time;
  }

  private static Object as(DataType type, LocalDateTime time) {
    return type.is(DataType.Kind.DATE) ? time.toLocalDate() : time;
  }
}
