package dev.quern.rewriter.function;

import static java.util.Objects.requireNonNull;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.sql.Language;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;

/** Converts a constant to a type only if that keeps its value, as a parameter needs. */
public final class ExactCasts {
  private ExactCasts() {}

  /**
   * Text is read as the type. {@code bits} is the size of a small integer, and otherwise ignored.
   */
  public static Expr convert(Expr given, DataType type, int bits, ZoneId zone) {
    if (Literal.isNull(given)) {
      return Literal.nullOf(type);
    }
    SqlEnvironment environment = SqlEnvironment.ofQuery(zone, Instant.EPOCH);
    Expr value = TimeBoundFolding.evaluate(given);
    Optional<String> text = Literal.valueOf(value, String.class);
    if (text.isPresent()) {
      value =
          type.isExactNumber()
              ? Literals.inQuery(text.get())
              : Casts.ofConstant(
                  text.get(),
                  type.is(DataType.Kind.DATE) ? DataType.TIMESTAMP : type,
                  Language.QUERY,
                  zone);
    }
    if (value instanceof Literal literal
        && literal.value() instanceof Number number
        && type.isNumber()) {
      return number(number, type, bits);
    }
    if (value instanceof Literal && value.type().isTemporal() && type.isTemporal()) {
      Expr time = Casts.explicit(value, type, environment);
      if (type.is(DataType.Kind.DATE)
          && !Casts.explicit(time, value.type(), environment).equals(value)) {
        throw QueryErrors.invalidValue("a date has no time of day");
      }
      return time;
    }
    if (!CommonTypes.common(value.type(), type).equals(Optional.of(type))) {
      throw QueryErrors.typeMismatch("the value is " + value.type() + "; cast it");
    }
    return NumberCasts.inBits(
        Casts.explicit(value, type, environment), type.isInteger() ? bits : 0, environment);
  }

  private static Literal number(Number number, DataType type, int bits) {
    if (number instanceof Double && type.is(DataType.Kind.DOUBLE)) {
      return new Literal(number, type);
    }
    try {
      BigDecimal exact = new BigDecimal(number.toString());
      Object converted = requireNonNull(Literals.number(exact, type));
      // A fraction is meant as the nearest double, as it is in any query.
      boolean isKept =
          new BigDecimal(converted.toString()).compareTo(exact) == 0
              || (converted instanceof Double && exact.scale() > 0);
      if (isKept && (!type.isInteger() || bits == 0 || exact.toBigInteger().bitLength() < bits)) {
        return new Literal(converted, type);
      }
    } catch (ArithmeticException | NumberFormatException outOfRange) {
      // It is refused below, as one that would be rounded is.
    }
    throw QueryErrors.invalidValue(number + " does not fit");
  }
}
