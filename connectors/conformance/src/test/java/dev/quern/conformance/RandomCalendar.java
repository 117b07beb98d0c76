package dev.quern.conformance;

import dev.quern.conformance.evaluator.Dimension;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The dates of a world, and a calendar table for them. Its fiscal year starts on any day, its
 * periods are months or 4-4-5 weeks, and it may lack days at either end and in between.
 */
final class RandomCalendar {
  private static final LocalDate FIRST = LocalDate.of(2022, 12, 1);
  private static final LocalDate END = LocalDate.of(2025, 5, 1);

  /** Days on which adding a month or a year is not obvious, and their neighbours. */
  private static final List<LocalDate> AWKWARD =
      Stream.of(
              "2023-01-31",
              "2023-02-28",
              "2023-03-01",
              "2023-03-31",
              "2023-12-31",
              "2024-01-01",
              "2024-01-29",
              "2024-01-30",
              "2024-01-31",
              "2024-02-28",
              "2024-02-29",
              "2024-03-01",
              "2024-03-30",
              "2024-03-31",
              "2024-04-30")
          .map(LocalDate::parse)
          .toList();

  private final Dice dice;
  private final List<LocalDate> busyDays;
  private final Map<LocalDate, List<@Nullable Object>> days = new TreeMap<>();

  RandomCalendar(Dice dice) {
    this.dice = dice;
    busyDays = new ArrayList<>(dice.some(AWKWARD, 6, 12));
    for (int i = 0; i < 4; i++) {
      LocalDate day = LocalDate.of(2023, 1, 1).plusDays(dice.below(480));
      busyDays.addAll(List.of(day, day.plusDays(1 + dice.below(7))));
    }
    LocalDate start = LocalDate.of(2021, 1 + dice.below(12), 1 + dice.below(28));
    boolean inWeeks = dice.oneIn(2);
    boolean whole = dice.oneIn(2);
    LocalDate first = whole ? FIRST : FIRST.plusDays(dice.below(150));
    LocalDate end = whole ? END : END.minusDays(300 + dice.below(200));
    for (LocalDate day : first.datesUntil(end).toList()) {
      int period = inWeeks ? weeklyPeriod(start, day) : (int) ChronoUnit.MONTHS.between(start, day);
      int year = start.getYear() + period / 12;
      boolean working = day.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) < 0;
      if (whole || !dice.oneIn(30)) {
        days.put(day, List.of(day, year, "%d-P%02d".formatted(year, period % 12 + 1), working));
      }
    }
  }

  private static int weeklyPeriod(LocalDate start, LocalDate day) {
    int weeks = (int) ChronoUnit.WEEKS.between(start, day);
    return 3 * (weeks / 13) + Math.min(2, weeks % 13 / 4);
  }

  /** Picks one of a few days, so that rows share days and most months are empty. */
  LocalDate day() {
    return dice.of(busyDays);
  }

  Table table() {
    return new Table(
        "calendar",
        List.of("cal_date DATE", "fy INTEGER", "fp VARCHAR", "working BOOLEAN"),
        List.copyOf(days.values()));
  }

  /** Returns a dimension for one column of the table, which is joined on a date. */
  Dimension column(String name, int column, Dimension date) {
    return date.derive(
        name, LocalDate.class, day -> days.containsKey(day) ? days.get(day).get(column) : null);
  }
}
