package dev.quern.rewriter.function;

import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.sql.Language;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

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

  DataType type(int index) {
    return get(index).type();
  }

  boolean isInterval(int index) {
    return Intervals.isInterval(get(index));
  }

  /** Returns one expression for each argument's index. */
  List<Expr> map(IntFunction<Expr> conversion) {
    return IntStream.range(0, size()).mapToObj(conversion).toList();
  }

  /** Calls another function, in the same environment. */
  Expr call(String function, Expr... operands) {
    return ScalarFunctions.call(function, List.of(operands), environment);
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
    return type(index).isNumber() && !environment.isQuery()
        ? cast(index, DataType.BIGINT)
        : as(index, DataType.BIGINT);
  }

  Expr date(int index) {
    return type(index).isTemporal() ? cast(index, DataType.DATE) : as(index, DataType.DATE);
  }

  Expr time(int index) {
    return type(index).isTemporal() ? get(index) : as(index, DataType.TIMESTAMP);
  }

  Expr localTime(int index) {
    return Zones.local(time(index), zone());
  }

  /** Returns an argument to take a date part from. Spark ignores the time and offset in text. */
  Expr localDay(int index) {
    return type(index).isTemporal() ? localTime(index) : date(index);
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

  /** Reads the name of a time zone, by the rules of one language. */
  ZoneId constantZone(int index, Function<String, ZoneId> language) {
    try {
      return language.apply(constantText(index));
    } catch (DateTimeException e) {
      throw Literals.invalid(constantText(index), "time zone");
    }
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

  /** Appends an optional last argument, if the call has only the ones before it. */
  Arguments withDefault(int index, Expr value) {
    return size() == index ? with(MoreLists.concat(values, List.of(value))) : this;
  }

  QuernException mismatch() {
    return CommonTypes.mismatch(name, values);
  }

  QuernException notConstant(int index, String kind) {
    return QueryErrors.invalidValue(
        "Argument " + (index + 1) + " of " + name + " must be a constant " + kind);
  }
}
