package dev.quern.migration.imports;

import static dev.quern.migration.imports.AggregateQuery.refusal;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.syntax.Form;
import dev.quern.warehouse.NativeSql;
import dev.quern.warehouse.NativeSql.Trait;
import java.util.List;

/**
 * Translates division, averages and rounding so that they keep the digits that the warehouse does.
 */
record DivisionAndRounding(NativeSql nativeSql, TermBuilder terms) {
  static boolean isWhole(Term number) {
    return (number.type().isExactNumber() && number.type().scale() == 0)
        || (number.is("floor", "ceil", "ceiling", "round") && number.operands().size() == 1);
  }

  Term quotient(Term dividend, Term divisor) {
    if (nativeSql.has(Trait.INTEGER_DIVISION) && isInteger(dividend) && isInteger(divisor)) {
      return terms.call("div", dividend, divisor);
    }
    Term quotient = terms.call("/", dividend, divisor);
    if (!nativeSql.has(Trait.QUOTIENTS_KEEP_SCALE) || !isExact(dividend) || !isExact(divisor)) {
      return quotient;
    }
    int scale = Math.max(dividend.type().scale(), divisor.type().scale());
    return terms.cast(quotient, DataType.decimal(DataType.MAX_PRECISION, scale));
  }

  /** Translates {@code //}, which drops the remainder only if the warehouse sees two integers. */
  Term wholeQuotient(List<Term> operands) {
    if (!operands.stream().allMatch(DivisionAndRounding::isMadeOfIntegers)) {
      throw refusal("Its // divides something other than integers; cast both sides, or use /");
    }
    return terms.call("div", operands);
  }

  private static boolean isMadeOfIntegers(Term number) {
    return isExact(number)
        && number.type().scale() == 0
        && (number.type().isInteger() || number.is("sum"))
        && (number.form() instanceof Form.Cast
            || number.is("count")
            || number.operands().stream()
                .filter(it -> it.type().isNumber())
                .allMatch(DivisionAndRounding::isMadeOfIntegers));
  }

  /** Where quotients keep their scale, the average of decimals has their type. */
  Term average(Term average) {
    DataType type = average.operand(0).type();
    return nativeSql.has(Trait.QUOTIENTS_KEEP_SCALE) && type.is(DataType.Kind.DECIMAL)
        ? terms.cast(average, type)
        : average;
  }

  /**
   * A definition rounds a double as it is spelt, so rounding in binary is left to the warehouse.
   */
  Term round(List<Term> operands) {
    if (operands.size() == 1) {
      return rounded(operands.get(0));
    }
    List<Term> own = operands.stream().map(this::asEngineComputes).toList();
    boolean isBinary =
        nativeSql.has(Trait.ROUNDS_DOUBLES_IN_BINARY) && own.get(0).type().is(DataType.Kind.DOUBLE);
    return terms.call(isBinary ? "engine.round" : "round", own);
  }

  /**
   * Rounds to a whole number. Where doubles round to even, an average or quotient of exact numbers
   * does not, because it is no double there.
   */
  Term rounded(Term value) {
    boolean toEven =
        nativeSql.has(Trait.ROUNDS_DOUBLES_TO_EVEN)
            && value.type().is(DataType.Kind.DOUBLE)
            && !(value.is("avg") && isExact(value.operand(0)))
            && !(value.is("/") && value.operands().stream().allMatch(DivisionAndRounding::isExact));
    return terms.call(toEven ? "rint" : "round", asEngineComputes(value));
  }

  /**
   * Where quotients are doubles, casts them so, because the difference shows once they are rounded.
   */
  Term asEngineComputes(Term value) {
    if (!nativeSql.has(Trait.QUOTIENTS_ARE_DOUBLES) || !value.type().is(DataType.Kind.DECIMAL)) {
      return value;
    }
    if (value.is("avg")) {
      return terms.cast(value, DataType.DOUBLE);
    }
    if (value.is("/")) {
      return terms.call("/", terms.cast(value.operand(0), DataType.DOUBLE), value.operand(1));
    }
    return value.is("+", "-", "*") && value.form() instanceof Form.Scalar operator
        ? terms.of(operator, value.operands().stream().map(this::asEngineComputes).toList())
        : value;
  }

  private static boolean isExact(Term number) {
    return number.type().isExactNumber();
  }

  private boolean isInteger(Term number) {
    return number.type().isInteger()
        && !(nativeSql.has(Trait.WHOLE_RESULTS_ARE_DECIMALS) && isWholeDecimal(number));
  }

  /** Returns whether the number is a decimal under {@link Trait#WHOLE_RESULTS_ARE_DECIMALS}. */
  private static boolean isWholeDecimal(Term number) {
    if (!number.type().isNumber() || number.form() instanceof Form.Cast || number.is("count")) {
      return false;
    }
    return number.is("date_part", "floor", "ceil", "ceiling", "round", "sign")
        || (number.is("sum") && isBigint(number.operand(0)))
        || number.operands().stream().anyMatch(DivisionAndRounding::isWholeDecimal);
  }

  /**
   * Quern widens all integer arithmetic to bigint, but the warehouse does so only for a bigint
   * operand.
   */
  private static boolean isBigint(Term number) {
    return number.type().is(DataType.Kind.BIGINT)
        && (!(number.form() instanceof Form.Scalar)
            || number.operands().stream().anyMatch(DivisionAndRounding::isBigint));
  }
}
