package dev.quern.rewriter.derivation;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.DatePart;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.Zones;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Join;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The finest form of a date dimension, together with the calendars that it determines. It rewrites
 * expressions as if each row had another time.
 */
public final class Timeline {
  private static final Pattern PERIOD =
      Pattern.compile(
          "(?i)(?!is|.*(day|weekend|flag))(.*(year|half|quarter|qtr|period|month|week).*|f[yqpmw]|yr|mo|wk)");

  private final Expr time;
  private final Dependencies ofDay;
  private final List<Join> calendars = new ArrayList<>();

  /** The time, then each value that it was converted from between zones. */
  private final List<Expr> forms;

  /** The keys by which the time is looked up in a calendar, each with the calendar's own key. */
  private final Map<Expr, Expr> keys = new HashMap<>();

  /** {@code time} has no zone, as {@link #timeOf} returns it. */
  public Timeline(Dataset dataset, Expr time) {
    this.time = time;
    this.ofDay =
        new Dependencies(
            dataset, List.of(time.type().isTemporal() ? Calls.truncate(DateUnit.DAY, time) : time));
    this.forms = formsOf(time);
    for (Join join : new Dependencies(dataset, forms).joins()) {
      if (join.owns(stored()) || join.condition().anyMatch(this::isOwn)) {
        calendars.add(join);
      }
      if (join.owns(stored())) {
        join.equalities().stream()
            .filter(
                equal ->
                    uncast(equal.arg(1)) instanceof SourceColumn key
                        && !join.owns(key)
                        && join.owns(uncast(equal.arg(0))))
            .forEach(equal -> keys.put(uncast(equal.arg(1)), equal.arg(0)));
      }
    }
  }

  private static Expr uncast(Expr key) {
    return key instanceof Call cast && cast.is(Builtin.CAST) ? cast.arg(0) : key;
  }

  /** Returns the finest local time that a dimension is computed from, or looked up by. */
  public static Expr timeOf(Expr dimension, Dataset dataset, ZoneId zone) {
    Optional<Expr> finer =
        finerForm(requireNonNull(Iterables.getLast(formsOf(dimension))), dataset);
    return finer
        .map(value -> timeOf(value, dataset, zone))
        .orElseGet(() -> Zones.local(dimension, zone));
  }

  private static List<Expr> formsOf(Expr time) {
    return time instanceof Call call && (call.is(Builtin.TO_LOCAL) || call.is(Builtin.FROM_LOCAL))
        ? MoreLists.concat(List.of(time), formsOf(call.arg(0)))
        : List.of(time);
  }

  /** Returns the one time, or function of a time, that a value is computed from or looked up by. */
  private static Optional<Expr> finerForm(Expr value, Dataset dataset) {
    if (!(value instanceof Call call)) {
      return dataset.joinOf(value).flatMap(join -> joinedOn(join, value));
    }
    boolean isBucket =
        call.operator() instanceof Operator.Truncate
            || call.operator() instanceof Operator.Extract
            || call.is(Builtin.CAST);
    if (isBucket && call.arg(0).type().isTemporal()) {
      return Optional.of(call.arg(0));
    }
    return readsOneTime(call)
        ? call.children().stream().filter(part -> part.contains(SourceColumn.class)).findFirst()
        : Optional.empty();
  }

  /**
   * Returns the time that a join's column is equated with, or else the only one that the join is
   * made on.
   */
  private static Optional<Expr> joinedOn(Join join, Expr column) {
    List<Call> equalities =
        join.equalities().stream()
            .filter(equal -> join.owns(equal.arg(0)) && !equal.arg(1).anyMatch(join::owns))
            .toList();
    for (Call equal : equalities) {
      if (equal.arg(0).equals(column)
          && equal.arg(1).type().isTemporal()
          && equal.arg(1).contains(SourceColumn.class)) {
        return Optional.of(equal.arg(1));
      }
    }
    Set<SourceColumn> inputs = join.condition().find(SourceColumn.class);
    inputs.removeIf(join::owns);
    return Stream.concat(equalities.stream().map(equal -> equal.arg(1)), inputs.stream())
        .filter(other -> inputs.size() == 1 && readsOneTime(other))
        .findFirst()
        .or(() -> KeyedCalendars.dateOf(join).filter(date -> !date.equals(column)));
  }

  private static boolean readsOneTime(Expr value) {
    Set<SourceColumn> columns = value.find(SourceColumn.class);
    return columns.size() == 1 && columns.iterator().next().type().isTemporal();
  }

  public Expr time() {
    return time;
  }

  /** Returns the many-to-one joins whose row follows from the time. */
  public List<Join> calendars() {
    return calendars;
  }

  /** Returns whether a value reads the time or its calendars. */
  public boolean isReadBy(Expr value) {
    return value.anyMatch(this::isOwn);
  }

  /** Returns whether a value reads no column besides the time and its calendars. */
  public boolean determines(Expr value) {
    return isOwn(value)
        || (!(value instanceof SourceColumn)
            && value.children().stream().allMatch(this::determines));
  }

  /** Returns whether a value stays the same throughout each day. */
  public boolean followsFromDay(Expr value) {
    return ofDay.determine(value);
  }

  /**
   * Returns whether a value repeats along the timeline, as the hour of the day or a calendar's flag
   * does.
   */
  public boolean isCyclic(Expr value) {
    if (value.find(SourceColumn.class).stream().anyMatch(this::isFlag)) {
      return true;
    }
    List<DatePart> parts =
        value
            .parts()
            .flatMap(
                part ->
                    part instanceof Call call && call.operator() instanceof Operator.Extract extract
                        ? Stream.of(extract.part())
                        : Stream.empty())
            .toList();
    return !parts.isEmpty() && !parts.contains(DatePart.YEAR) && !parts.contains(DatePart.ISO_YEAR);
  }

  /**
   * Rewrites a value for another time. {@code lookedUp} gives the calendars' columns at that time.
   */
  public Expr at(Expr other, UnaryOperator<Expr> lookedUp, Expr value) {
    return Calls.substitute(
        value,
        part -> {
          if (forms.contains(part)) {
            return converted(other, forms.indexOf(part));
          }
          Expr key = keys.get(part);
          if (key != null) {
            return Calls.cast(at(other, lookedUp, key), part.type());
          }
          return isOwn(part) ? lookedUp.apply(part) : null;
        });
  }

  /** Converts a time back to one of the forms. */
  private Expr converted(Expr other, int form) {
    if (form == 0) {
      return other;
    }
    Call conversion = (Call) forms.get(form - 1);
    Builtin inverse = conversion.is(Builtin.TO_LOCAL) ? Builtin.FROM_LOCAL : Builtin.TO_LOCAL;
    return Calls.of(
        inverse, conversion.arg(0).type(), converted(other, form - 1), conversion.arg(1));
  }

  /** Returns the condition on which a calendar is joined at another time. */
  public Expr conditionAt(Expr other, UnaryOperator<Expr> lookedUp, Join calendar) {
    if (!calendar.owns(stored())) {
      return at(other, lookedUp, calendar.condition());
    }
    return Calls.equal(lookedUp.apply(stored()), at(other, lookedUp, stored()));
  }

  /** Only its name tells a calendar's fiscal year from its day of the week. */
  private boolean isFlag(SourceColumn column) {
    boolean isPeriod =
        column.type().isTemporal()
            || (!column.type().is(DataType.Kind.BOOLEAN)
                && PERIOD.matcher(column.name()).matches());
    return !isPeriod
        && calendars.stream().anyMatch(join -> join.owns(column) && !join.key().contains(column));
  }

  private Expr stored() {
    return forms.get(forms.size() - 1);
  }

  private boolean isOwn(Expr part) {
    return forms.contains(part)
        || keys.containsKey(part)
        || calendars.stream().anyMatch(join -> join.owns(part));
  }
}
