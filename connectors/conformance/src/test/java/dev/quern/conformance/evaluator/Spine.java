package dev.quern.conformance.evaluator;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A measure that has a row for every period, if it is grouped by its date or by a coarser one. */
record Spine(Measure measure, Dimension date) implements Measure {
  /** Generated filters cut a day only at multiples of six hours, so these hours meet each piece. */
  private static final List<Integer> HOURS = List.of(0, 3, 6, 9, 12, 15, 18, 21);

  @Override
  public Answer evaluate(Scope scope) {
    if (scope.groups().stream().noneMatch(date::determines)) {
      return measure.evaluate(scope);
    }
    List<Condition> onDate =
        scope.filters().stream()
            .filter(filter -> filter.readsOnly(it -> it.root().equals(date.root())))
            .toList();
    List<Row> padding = new ArrayList<>();
    List<Row> combinations = combinations(scope, onDate);
    for (LocalDate day : days(scope.rows())) {
      if (HOURS.stream().anyMatch(hour -> Condition.allHold(onDate, at(day, hour)))) {
        combinations.forEach(row -> padding.add(row.with(at(day, 0))));
      }
    }
    Answer answer =
        measure.evaluate(new Scope(scope.rows(), scope.groups(), scope.filters(), padding));
    return Answer.of(
        answer.groupsAnd(Scope.group(padding, scope.groups()).keySet()),
        answer::at,
        answer.elsewhere());
  }

  @Override
  public boolean hasWindow() {
    return measure.hasWindow();
  }

  /** Returns one row for each combination of the other groups that passes the other filters. */
  private List<Row> combinations(Scope scope, List<Condition> onDate) {
    List<Dimension> groups = scope.groups().stream().filter(it -> !date.determines(it)).toList();
    List<Condition> filters = scope.filters().stream().filter(it -> !onDate.contains(it)).toList();
    return groups.isEmpty()
        ? List.of(Row.EMPTY)
        : new Scope(scope.rows(), groups, filters)
            .grouped().values().stream().map(rows -> rows.get(0)).toList();
  }

  /** Returns each day of the periods from the first row's to the last row's. */
  private List<LocalDate> days(List<Row> rows) {
    List<LocalDate> dates =
        rows.stream()
            .flatMap(row -> Stream.ofNullable(row.time()))
            .map(LocalDateTime::toLocalDate)
            .sorted()
            .toList();
    if (dates.isEmpty()) {
      return dates;
    }
    LocalDate first = dates.get(0);
    LocalDate last = dates.get(dates.size() - 1);
    return first
        .minusYears(1)
        .datesUntil(last.plusYears(1))
        .filter(day -> comparePeriods(day, first) >= 0 && comparePeriods(day, last) <= 0)
        .toList();
  }

  private int comparePeriods(LocalDate left, LocalDate right) {
    return Dimension.compare(date.of(at(left, 0)), date.of(at(right, 0)));
  }

  private static Row at(LocalDate day, int hour) {
    return Row.EMPTY.with(Row.TIME, day.atTime(hour, 0));
  }
}
