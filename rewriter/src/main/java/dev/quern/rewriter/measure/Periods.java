package dev.quern.rewriter.measure;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.ScopedMeasure;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.derivation.Dependencies;
import dev.quern.rewriter.derivation.Derivation;
import dev.quern.rewriter.derivation.Timeline;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.view.Calendars;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.LookupJoin;
import dev.quern.rewriter.view.MetricQuery;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The periods of a spine that a query asks for, each with every combination of its other groups.
 */
final class Periods {
  private static final long LAST_MICRO_OF_DAY = 86_400_000_000L - 1;

  private final ScopedMeasure.Spine spine;
  private final MetricQuery query;
  private final Decomposition decomposition;
  private final Dataset dataset;
  private final Timeline timeline;
  private final Dependencies ofDate;

  private final Map<Expr, Field> calendarFields = new HashMap<>();

  Periods(ScopedMeasure.Spine spine, MetricQuery query, Decomposition decomposition) {
    this.spine = spine;
    this.query = query;
    this.decomposition = decomposition;
    this.dataset = query.view().dataset();
    this.timeline = new Timeline(dataset, spine.time());
    this.ofDate = new Dependencies(dataset, List.of(spine.date()));
  }

  /** Returns whether a group follows from the date, and none is a finer form of it. */
  boolean areGrouped() {
    List<Expr> others = query.groups().stream().filter(group -> !isPeriod(group)).toList();
    return others.size() < query.groups().size()
        && !new Dependencies(dataset, others).determine(spine.date());
  }

  boolean areFiltered() {
    return query.filters().stream().anyMatch(this::isOnDate);
  }

  /**
   * Returns one row, with the first day of the view's first period and the last day of its last.
   */
  Relation bounds() {
    DateUnit unit =
        Stream.of(DateUnit.YEAR, DateUnit.QUARTER, DateUnit.MONTH, DateUnit.WEEK)
            .filter(
                each ->
                    Derivation.determines(
                        List.of(Calls.truncate(each, spine.time())), List.of(spine.date())))
            .findFirst()
            .orElse(DateUnit.DAY);
    Expr start = Calls.cast(Calls.truncate(unit, spine.time()), DataType.DATE);
    // A rollup is likelier to hold the dimension itself.
    Expr date =
        spine.date().type().is(DataType.Kind.DATE) && ofDate.determine(start)
            ? spine.date()
            : start;
    List<Aggregate> ends =
        Stream.of(AggregateFunction.MIN, AggregateFunction.MAX)
            .map(end -> Aggregate.of(end, DataType.DATE, date))
            .toList();
    Relation bounds =
        decomposition.answer(
            query.withFilters(List.of()).withLookups(List.of()).grouping(List.of(), ends));
    return bounds.project(List.of(bounds.field(0), lastDay(bounds.field(1), unit)));
  }

  private static Expr lastDay(Expr start, DateUnit unit) {
    Expr next =
        switch (unit) {
          case YEAR -> Calls.addMonths(start, Literal.of(12));
          case QUARTER -> Calls.addMonths(start, Literal.of(3));
          case MONTH -> Calls.addMonths(start, Literal.of(1));
          case WEEK -> Calls.addDays(start, Literal.of(7));
          default -> Calls.addDays(start, Literal.of(1));
        };
    return Calls.addDays(next, Literal.of(-1));
  }

  /**
   * Returns the query's groups, then some aggregates. Those of the date range over a period's days.
   */
  Relation grid(Days days, List<Aggregate> aggregates) {
    List<Expr> wanted = MoreLists.concat(query.groups(), aggregates);
    Predicate<Expr> isOfDays =
        value -> value instanceof Aggregate ? isOnDate(value) : isPeriod(value);
    List<Expr> own = wanted.stream().filter(isOfDays).toList();
    List<Expr> others = wanted.stream().filter(isOfDays.negate()).toList();
    Relation rows = periods(days, own);
    if (!others.isEmpty()) {
      Relation combinations =
          decomposition.answer(withoutDate().grouping(groupsOf(others), aggregatesOf(others)));
      rows = new Relation.Join(Relation.Join.Kind.INNER, rows, combinations, Literal.TRUE);
    }
    Map<Expr, Expr> fields = new LinkedHashMap<>();
    Iterator<Field> held = rows.fields().iterator();
    MoreLists.concat(own, others).forEach(value -> fields.put(value, held.next()));
    // A filter that mixes the date with other groups can only be applied to the finished rows.
    Derivation groups = new Derivation(Maps.filterKeys(fields, query.groups()::contains));
    List<Expr> mixed =
        MoreLists.concat(policy(), query.filters()).stream()
            .filter(filter -> isMixed(filter) && !filter.contains(Field.class))
            .flatMap(filter -> groups.derive(filter).stream())
            .toList();
    return rows.filter(mixed).project(wanted.stream().map(fields::get).toList());
  }

  private Relation periods(Days days, List<Expr> values) {
    Expr start = Calls.cast(days.day(), spine.time().type());
    Expr end =
        start.type().is(DataType.Kind.DATE)
            ? start
            : Calls.addMicros(start, Literal.bigint(LAST_MICRO_OF_DAY));
    List<LookupJoin> lookups =
        query.lookups().stream().filter(lookup -> isPeriod(lookup.condition())).toList();
    List<Expr> conditions = new ArrayList<>(List.of(at(start, Calls.isNotNull(spine.date()))));
    query.filters().forEach(filter -> conditions.add(mayBe(true, filter, start, end)));
    List<Expr> visible = policy().stream().map(filter -> mayBe(true, filter, start, end)).toList();
    List<Expr> joins = lookups.stream().map(lookup -> at(start, lookup.condition())).toList();
    List<Expr> groups = groupsOf(values).stream().map(group -> at(start, group)).toList();
    List<Expr> aggregates = new ArrayList<>();
    for (Aggregate anchor : aggregatesOf(values)) {
      boolean isLast =
          anchor.function() == AggregateFunction.MAX
              || anchor.function() == AggregateFunction.MAX_BY;
      aggregates.add(at(isLast ? end : start, anchor));
    }
    Relation rows = withCalendars(days.rows(), start);
    return LookupJoin.joinAll(
            visible.isEmpty() ? rows : new Relation.Barrier(rows.filter(visible)), lookups, joins)
        .filter(conditions)
        .aggregate(groups, aggregates);
  }

  /** Returns the conditions that hide rows of a calendar, which the spine must not bring back. */
  private List<Expr> policy() {
    Predicate<SourceColumn> isOfCalendar =
        column -> timeline.isReadBy(column) && !spine.time().anyMatch(column::equals);
    List<Expr> hiding = query.view().access().hidesRows() ? query.restrictions() : List.of();
    return hiding.stream()
        .filter(condition -> condition.find(SourceColumn.class).stream().anyMatch(isOfCalendar))
        .toList();
  }

  /** Returns whether a filter may be true, or false, for some row at some moment of a day. */
  private Expr mayBe(boolean truth, Expr filter, Expr start, Expr end) {
    Function<Expr, Expr> isSoAt = time -> truth ? at(time, filter) : Calls.not(at(time, filter));
    if (filter instanceof Literal || (isOnDate(filter) && timeline.followsFromDay(filter))) {
      return isSoAt.apply(start);
    }
    if (!(filter instanceof Call test && test.operator() instanceof Builtin operator)) {
      return Literal.TRUE;
    }
    if (operator == Builtin.NOT) {
      return mayBe(!truth, test.arg(0), start, end);
    }
    if (operator == Builtin.AND || operator == Builtin.OR) {
      List<Expr> parts =
          test.children().stream().map(part -> mayBe(truth, part, start, end)).toList();
      return (operator == Builtin.AND) == truth ? Calls.and(parts) : Calls.or(parts);
    }
    if (!isOnDate(filter)
        || timeline.isCyclic(filter)
        || test.children().stream().skip(1).anyMatch(timeline::isReadBy)) {
      return Literal.TRUE;
    }
    return switch (operator) {
      case LESS, LESS_OR_EQUAL -> isSoAt.apply(truth ? start : end);
      case GREATER, GREATER_OR_EQUAL -> isSoAt.apply(truth ? end : start);
      case EQUAL, IN -> truth ? namesSomeMoment(test, start, end) : Literal.TRUE;
      default -> Literal.TRUE;
    };
  }

  private Expr namesSomeMoment(Call test, Expr start, Expr end) {
    return Calls.or(
        test.children().stream()
            .skip(1)
            .map(
                moment ->
                    Calls.and(
                        at(start, Calls.test(Builtin.LESS_OR_EQUAL, test.arg(0), moment)),
                        at(end, Calls.test(Builtin.GREATER_OR_EQUAL, test.arg(0), moment))))
            .toList());
  }

  /** Joins the calendars whose columns {@link #at} has given out. */
  private Relation withCalendars(Relation days, Expr time) {
    Deque<Map.Entry<Join, Expr>> needed = new ArrayDeque<>();
    for (Join calendar : Lists.reverse(timeline.calendars())) {
      if (calendarFields.keySet().stream().anyMatch(calendar::owns)) {
        needed.addFirst(
            Map.entry(calendar, timeline.conditionAt(time, this::calendarField, calendar)));
      }
    }
    Relation rows = days;
    for (Map.Entry<Join, Expr> join : needed) {
      rows =
          new Relation.Join(Relation.Join.Kind.LEFT, rows, rowsOf(join.getKey()), join.getValue());
    }
    return rows;
  }

  private Relation rowsOf(Join calendar) {
    List<Expr> columns = calendar.columns().stream().filter(calendarFields::containsKey).toList();
    MetricQuery asked =
        query.withFilters(List.of()).withLookups(List.of()).grouping(columns, List.of());
    Relation rows =
        decomposition.answer(
            asked.askedOf(
                Calendars.starOf(query.view(), calendar),
                List.of(),
                column -> Calendars.inStar((SourceColumn) column)));
    return new Relation.Project(
        rows,
        IntStream.range(0, columns.size())
            .mapToObj(i -> new Assignment(calendarField(columns.get(i)), rows.field(i)))
            .toList());
  }

  private MetricQuery withoutDate() {
    return query
        .withFilters(
            query.filters().stream()
                .filter(
                    filter ->
                        !isOnDate(filter)
                            || (timeline.isCyclic(filter) && !timeline.followsFromDay(filter)))
                .toList())
        .withLookups(
            query.lookups().stream().filter(lookup -> !isPeriod(lookup.condition())).toList());
  }

  private boolean isPeriod(Expr value) {
    return isOnDate(value) && ofDate.determine(query.inputsOf(value));
  }

  /** Returns whether a value reads the date or a finer form of it, and nothing else of a row. */
  private boolean isOnDate(Expr value) {
    List<Expr> inputs = query.inputsOf(value);
    return inputs.stream().anyMatch(timeline::isReadBy)
        && inputs.stream().allMatch(timeline::determines)
        && ofDate.determine(inputs.subList(1, inputs.size()));
  }

  private boolean isMixed(Expr filter) {
    return timeline.isReadBy(filter) && !isOnDate(filter);
  }

  private Expr at(Expr time, Expr value) {
    return timeline.at(time, this::calendarField, value);
  }

  private Field calendarField(Expr column) {
    return calendarFields.computeIfAbsent(column, key -> Field.holding(List.of(key)));
  }

  private static List<Expr> groupsOf(List<Expr> values) {
    return values.stream().filter(value -> !(value instanceof Aggregate)).toList();
  }

  private static List<Aggregate> aggregatesOf(List<Expr> values) {
    return values.stream().filter(Aggregate.class::isInstance).map(Aggregate.class::cast).toList();
  }
}
