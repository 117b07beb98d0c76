package dev.quern.rewriter.algebra;

import java.time.LocalDateTime;
import java.time.temporal.IsoFields;

/** A number that can be read off a date or time. */
public enum DatePart {
  YEAR,
  QUARTER,
  MONTH,
  ISO_YEAR,
  ISO_WEEK,
  DAY,
  DAY_OF_YEAR,
  /** Monday is 1 and Sunday 7. */
  ISO_WEEKDAY,
  HOUR,
  MINUTE,
  SECOND;

  /** Returns the coarsest unit throughout which the part stays the same. */
  public DateUnit unit() {
    return switch (this) {
      case YEAR -> DateUnit.YEAR;
      case QUARTER -> DateUnit.QUARTER;
      case MONTH -> DateUnit.MONTH;
      case ISO_YEAR, ISO_WEEK -> DateUnit.WEEK;
      case DAY, DAY_OF_YEAR, ISO_WEEKDAY -> DateUnit.DAY;
      case HOUR -> DateUnit.HOUR;
      case MINUTE -> DateUnit.MINUTE;
      case SECOND -> DateUnit.SECOND;
    };
  }

  public long of(LocalDateTime time) {
    return switch (this) {
      case YEAR -> time.getYear();
      case QUARTER -> time.get(IsoFields.QUARTER_OF_YEAR);
      case MONTH -> time.getMonthValue();
      case ISO_YEAR -> time.get(IsoFields.WEEK_BASED_YEAR);
      case ISO_WEEK -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case DAY -> time.getDayOfMonth();
      case DAY_OF_YEAR -> time.getDayOfYear();
      case ISO_WEEKDAY -> time.getDayOfWeek().getValue();
      case HOUR -> time.getHour();
      case MINUTE -> time.getMinute();
      case SECOND -> time.getSecond();
    };
  }
}
