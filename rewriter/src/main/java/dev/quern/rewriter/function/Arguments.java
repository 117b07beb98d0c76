package dev.quern.rewriter.function;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.sql.Language;
import java.time.ZoneId;
import java.util.List;

/** The arguments of one call as the user wrote it, with the checks that functions share. */
record Arguments(String name, List<Expr> values, SqlEnvironment environment) {
  int size() {
    return values.size();
  }

  Expr get(int index) {
    if (index >= size()) {
      throw mismatch();
    }
    return values.get(index);
  }

  Arguments expect(int count) {
    return expect(count, count);
  }

  Arguments expect(int least, int most) {
    if (size() < least || size() > most) {
      throw mismatch();
    }
    return this;
  }

  Expr as(int index, DataType type) {
    return Casts.implicit(get(index), type, environment).orElseThrow(this::mismatch);
  }

  Expr number(int index) {
    Expr value = Casts.asNumber(get(index));
    return value.type().isNumber() ? value : as(index, DataType.DOUBLE);
  }

  Expr cast(int index, DataType type) {
    return Casts.explicit(get(index), type, environment);
  }

  Expr text(int index) {
    return as(index, DataType.TEXT);
  }

  /** Returns an argument as a bigint. Spark truncates a fraction where it needs an integer. */
  Expr whole(int index) {
    return get(index).type().isNumber() && !environment.isQuery()
        ? cast(index, DataType.BIGINT)
        : as(index, DataType.BIGINT);
  }

  Expr date(int index) {
    return get(index).type().isTemporal() ? cast(index, DataType.DATE) : as(index, DataType.DATE);
  }

  Expr time(int index) {
    return get(index).type().isTemporal() ? get(index) : as(index, DataType.TIMESTAMP);
  }

  Expr localTime(int index) {
    return Zones.local(time(index), zone());
  }

  /** Returns an argument to take a date part from. Spark ignores the time and offset in text. */
  Expr localDay(int index) {
    return get(index).type().isTemporal() ? localTime(index) : date(index);
  }

  Expr condition(int index) {
    return Casts.toCondition(get(index), environment);
  }

  String constantText(int index) {
    return Literal.valueOf(get(index), String.class).orElseThrow(() -> notConstant(index, "text"));
  }

  int constantInt(int index) {
    return Literal.valueOf(number(index), Long.class)
        .filter(value -> value == value.intValue())
        .orElseThrow(() -> notConstant(index, "integer"))
        .intValue();
  }

  List<Expr> unified() {
    return Casts.unify(name, values, environment);
  }

  ZoneId zone() {
    return environment.zone();
  }

  boolean isQuery() {
    return environment.isQuery();
  }

  Language language() {
    return environment.language();
  }

  Arguments with(Expr... others) {
    return with(List.of(others));
  }

  Arguments with(List<Expr> others) {
    return new Arguments(name, List.copyOf(others), environment);
  }

  QuernException mismatch() {
    return CommonTypes.mismatch(name, values);
  }

  QuernException notConstant(int index, String kind) {
    return new QuernException(
        ErrorCode.INVALID_VALUE,
        "Argument " + (index + 1) + " of " + name + " must be a constant " + kind);
  }
}
