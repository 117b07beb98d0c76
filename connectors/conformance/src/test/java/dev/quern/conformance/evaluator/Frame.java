package dev.quern.conformance.evaluator;

import java.time.LocalDate;
import java.time.Period;
import java.util.Comparator;
import java.util.List;

/**
 * One entry of a window. Lengths and offsets of an order that is a number of years are in years.
 *
 * @param first whether a row that spans several order values stands at the first, not the last
 */
public record Frame(Dimension order, Range range, Period length, Period offset, boolean first) {
  public enum Range {
    CURRENT,
    CUMULATIVE,
    ALL,
    TRAILING,
    TRAILING_INCLUSIVE,
    LEADING,
    LEADING_INCLUSIVE
  }

  /** Returns the one of an output row's rows at which it stands. */
  Row anchor(List<Row> rows) {
    Comparator<Row> byOrder = Comparator.comparing(order::of, Dimension::compare);
    return rows.stream()
        .filter(row -> order.of(row) != null)
        .max(first ? byOrder.reversed() : byOrder)
        .orElse(Row.EMPTY);
  }

  boolean holds(Row row, Row anchorRow) {
    Object value = order.of(row);
    Object anchor = order.of(anchorRow);
    if (value == null || anchor == null) {
      return range == Range.ALL;
    }
    Object at = plus(anchor, offset);
    int side = Dimension.compare(value, at);
    int toStart = Dimension.compare(value, plus(at, length.negated()));
    int toEnd = Dimension.compare(value, plus(at, length));
    return switch (range) {
      case CURRENT -> side == 0;
      case CUMULATIVE -> side <= 0;
      case ALL -> true;
      case TRAILING -> toStart >= 0 && side < 0;
      case TRAILING_INCLUSIVE -> toStart > 0 && side <= 0;
      case LEADING -> side > 0 && toEnd <= 0;
      case LEADING_INCLUSIVE -> side >= 0 && toEnd < 0;
    };
  }

  private static Object plus(Object value, Period period) {
    if (value instanceof LocalDate date) {
      return date.plus(period);
    }
    return value instanceof Integer year ? year + period.getYears() : value;
  }
}
