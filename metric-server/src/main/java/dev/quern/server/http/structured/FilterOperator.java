package dev.quern.server.http.structured;

import static dev.quern.model.error.QuernException.invalidRequest;

import com.google.common.collect.Range;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The comparisons that a filter can make. */
enum FilterOperator {
  EQUAL("=", Operands.ONE),
  NOT_EQUAL("!=", Operands.ONE),
  LESS("<", Operands.ONE),
  AT_MOST("<=", Operands.ONE),
  GREATER(">", Operands.ONE),
  AT_LEAST(">=", Operands.ONE),
  LIKE("like", Operands.ONE),
  NOT_LIKE("not_like", Operands.ONE),
  IN("in", Operands.MANY),
  NOT_IN("not_in", Operands.MANY),
  BETWEEN("between", Operands.TWO),
  IS_NULL("is_null", Operands.NONE),
  IS_NOT_NULL("is_not_null", Operands.NONE);

  private enum Operands {
    NONE("no value", Range.singleton(0)),
    ONE("one value", Range.singleton(1)),
    TWO("a list of two values", Range.singleton(2)),
    MANY("a list of one or more values", Range.atLeast(1));

    private final String wanted;
    private final Range<Integer> count;

    Operands(String wanted, Range<Integer> count) {
      this.wanted = wanted;
      this.count = count;
    }
  }

  private final String spelling;
  private final Operands operands;

  FilterOperator(String spelling, Operands operands) {
    this.spelling = spelling;
    this.operands = operands;
  }

  static FilterOperator named(String name, String place) {
    String wanted = name.toLowerCase(Locale.ROOT).replace(' ', '_').replace("<>", "!=");
    for (FilterOperator operator : values()) {
      if (operator.spelling.equals(wanted)) {
        return operator;
      }
    }
    List<String> known = Arrays.stream(values()).map(operator -> operator.spelling).toList();
    throw invalidRequest("'" + place + ".op' must be one of " + known);
  }

  /** Returns the SQL that follows the field. */
  String applyTo(List<String> placeholders, String place) {
    if (!operands.count.contains(placeholders.size())) {
      throw invalidRequest("'" + place + "': " + spelling + " takes " + operands.wanted);
    }
    String keyword = spelling.replace('_', ' ').toUpperCase(Locale.ROOT);
    return switch (operands) {
      case NONE -> keyword;
      case ONE, TWO -> keyword + " " + String.join(" AND ", placeholders);
      case MANY -> keyword + " (" + String.join(", ", placeholders) + ")";
    };
  }
}
