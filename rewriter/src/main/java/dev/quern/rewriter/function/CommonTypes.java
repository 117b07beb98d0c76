package dev.quern.rewriter.function;

import static java.util.stream.Collectors.joining;

import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.QueryErrors;
import java.util.List;
import java.util.Optional;

/** Finds the type to which values of different types are coerced. */
public final class CommonTypes {
  private CommonTypes() {}

  public static Optional<DataType> common(DataType a, DataType b) {
    if (a.equals(b) || b.is(DataType.Kind.UNKNOWN)) {
      return Optional.of(a);
    }
    if (a.is(DataType.Kind.UNKNOWN)) {
      return Optional.of(b);
    }
    if (a.is(DataType.Kind.TEXT) && b.is(DataType.Kind.TEXT)) {
      boolean isCollated = a.equals(DataType.COLLATED_TEXT) || b.equals(DataType.COLLATED_TEXT);
      return Optional.of(isCollated ? DataType.COLLATED_TEXT : DataType.TEXT);
    }
    if (a.is(DataType.Kind.TEXT_ARRAY) && b.is(DataType.Kind.TEXT_ARRAY)) {
      return Optional.of(DataType.TEXT_ARRAY);
    }
    DataType wider = a.kind().compareTo(b.kind()) > 0 ? a : b;
    if (a.isNumber() && b.isNumber() && wider.is(DataType.Kind.DECIMAL)) {
      int scale = Math.max(a.scale(), b.scale());
      return Optional.of(
          DataType.decimal(Math.max(a.wholeDigits(), b.wholeDigits()) + scale, scale));
    }
    return (a.isNumber() && b.isNumber()) || (a.isTemporal() && b.isTemporal())
        ? Optional.of(wider)
        : Optional.empty();
  }

  static QuernException mismatch(String operation, List<Expr> args) {
    String types = args.stream().map(arg -> arg.type().toString()).collect(joining(", "));
    return QueryErrors.typeMismatch(operation + " does not apply to (" + types + ")");
  }

  static boolean isWhole(DataType type) {
    return type.isExactNumber() && type.scale() == 0;
  }

  /** Returns whether it is a cast that widens an exact number, as CASE adds to its results. */
  public static boolean widensExactly(Call call) {
    return call.is(Builtin.CAST)
        && call.type().isExactNumber()
        && common(call.arg(0).type(), call.type()).equals(Optional.of(call.type()));
  }
}
