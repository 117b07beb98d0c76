package dev.quern.rewriter.algebra;

import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;

/** A number that can be read off a date or time. */
public enum DatePart {
  YEAR(DateUnit.YEAR, ChronoField.YEAR),
  QUARTER(DateUnit.QUARTER, IsoFields.QUARTER_OF_YEAR),
  MONTH(DateUnit.MONTH, ChronoField.MONTH_OF_YEAR),
  ISO_YEAR(DateUnit.WEEK, IsoFields.WEEK_BASED_YEAR),
  ISO_WEEK(DateUnit.WEEK, IsoFields.WEEK_OF_WEEK_BASED_YEAR),
  DAY(DateUnit.DAY, ChronoField.DAY_OF_MONTH),
  DAY_OF_YEAR(DateUnit.DAY, ChronoField.DAY_OF_YEAR),
  /** Monday is 1 and Sunday 7. */
  ISO_WEEKDAY(DateUnit.DAY, ChronoField.DAY_OF_WEEK),
  HOUR(DateUnit.HOUR, ChronoField.HOUR_OF_DAY),
  MINUTE(DateUnit.MINUTE, ChronoField.MINUTE_OF_HOUR),
  SECOND(DateUnit.SECOND, ChronoField.SECOND_OF_MINUTE);

  private final DateUnit unit;

  @SuppressWarnings("ImmutableEnumChecker") // The JDK's fields are immutable.
  private final TemporalField field;

  DatePart(DateUnit unit, TemporalField field) {
    this.unit = unit;
    this.field = field;
  }

  /** Returns the coarsest unit throughout which the part stays the same. */
  public DateUnit unit() {
    return unit;
  }

  public long of(LocalDateTime time) {
    return time.getLong(field);
  }
}
