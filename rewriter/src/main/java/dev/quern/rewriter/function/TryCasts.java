package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import java.util.List;

/** Conversions that give NULL for a value that does not fit. */
public final class TryCasts {
  private TryCasts() {}

  public static Expr of(Expr operand, DataType type, SqlEnvironment environment) {
    if (Literal.isNull(operand) || operand.type().equals(type)) {
      return Casts.explicit(operand, type, environment);
    }
    Expr value =
        operand.type().is(DataType.Kind.OTHER)
            ? Calls.cast(operand, DataType.TEXT)
            : Casts.toColumn(operand);
    DataType from = value.type();
    if (from.is(DataType.Kind.TEXT) && !type.is(DataType.Kind.TEXT)) {
      return fromText(value, type, environment);
    }
    if (!from.isNumber() || !type.isExactNumber() || alwaysFits(from, type)) {
      return Casts.explicit(value, type, environment);
    }
    return tryCast(NumberCasts.beforeCast(value, type, environment), type);
  }

  private static Expr fromText(Expr text, DataType type, SqlEnvironment environment) {
    if (type.isTemporal() && !environment.isQuery()) {
      return TimeCasts.orNull(text, type, environment);
    }
    return switch (type.kind()) {
      case BOOLEAN -> BooleanWords.of(environment.language()).read(text);
      case INTERVAL -> throw QueryErrors.unsupported("TRY_CAST cannot make an interval");
      case TIMESTAMPTZ -> {
        Expr inZone = Zones.instant(tryCast(text, DataType.TIMESTAMP), environment.zone());
        yield Calls.of(Builtin.COALESCE, type, tryCast(text, type), inZone);
      }
      case DOUBLE ->
          tryCast(
              environment.isQuery() ? text : FunctionTable.call("without_type_letter", text), type);
      default -> tryCast(text, type);
    };
  }

  private static boolean alwaysFits(DataType from, DataType to) {
    return from.isExactNumber()
        && from.scale() <= to.scale()
        && from.wholeDigits() < to.wholeDigits();
  }

  static Expr tryCast(Expr value, DataType type) {
    return new Call(Builtin.TRY_CAST, List.of(value), type);
  }
}
