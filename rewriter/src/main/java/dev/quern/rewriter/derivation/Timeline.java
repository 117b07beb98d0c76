package dev.quern.rewriter.derivation;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.DatePart;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.Zones;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Join;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The finest form of a date dimension, together with the calendars that it determines. It rewrites
 * expressions as if each row had another time.
 */
public final class Timeline {
  private final Expr time;
  private final Dependencies ofDay;
  private final List<Join> calendars = new ArrayList<>();

  /** The instant that {@code time} shows on some zone's clock, or else the time itself. */
  private final Expr stored;

  /** {@code time} has no zone, as {@link #timeOf} returns it. */
  public Timeline(Dataset dataset, Expr time) {
    this.time = time;
    this.ofDay =
        new Dependencies(
            dataset, List.of(time.type().isTemporal() ? Calls.truncate(DateUnit.DAY, time) : time));
    this.stored = StoredTimes.withoutZone(time);
    for (Join join : new Dependencies(dataset, List.of(time, stored)).joins()) {
      if (join.owns(stored) || join.condition().anyMatch(this::isOwn)) {
        calendars.add(join);
      }
    }
  }

  /** Returns the finest local time that a dimension is computed from, or looked up by. */
  public static Expr timeOf(Expr dimension, Dataset dataset, ZoneId zone) {
    Optional<Expr> finer =
        dimension instanceof Call call
            ? finerForm(call)
            : dataset.joinOf(dimension).flatMap(join -> joinedOn(join, dimension));
    if (finer.isEmpty()) {
      return Zones.local(dimension, zone);
    }
    ZoneId clock =
        dimension instanceof Call call && call.is(Builtin.TO_LOCAL)
            ? InstantBucket.zoneOf(call)
            : zone;
    return timeOf(finer.get(), dataset, clock);
  }

  private static Optional<Expr> finerForm(Call call) {
    boolean keepsOrder =
        call.operator() instanceof Operator.Truncate
            || call.operator().equals(new Operator.Extract(DatePart.YEAR))
            || call.is(Builtin.TO_LOCAL)
            || call.is(Builtin.FROM_LOCAL)
            || (call.is(Builtin.CAST)
                && call.type().isTemporal()
                && call.arg(0).type().isTemporal());
    return keepsOrder ? Optional.of(call.arg(0)) : Optional.empty();
  }

  /** Returns the time that a join's column is equated with, or else the only one it is made on. */
  private static Optional<Expr> joinedOn(Join join, Expr column) {
    List<SourceColumn> inputs =
        join.condition().find(SourceColumn.class).stream()
            .filter(each -> !join.owns(each))
            .toList();
    return Stream.concat(
            join.equalities().stream()
                .filter(equal -> equal.arg(0).equals(column))
                .map(equal -> equal.arg(1)),
            inputs.size() == 1 ? inputs.stream() : Stream.empty())
        .filter(
            other ->
                other.type().isTemporal()
                    && other.contains(SourceColumn.class)
                    && !other.anyMatch(join::owns))
        .findFirst();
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
  public static boolean isCyclic(Expr value) {
    return value.anyMatch(
        part ->
            (part instanceof SourceColumn && part.type().is(DataType.Kind.BOOLEAN))
                || (part instanceof Call call
                    && call.operator() instanceof Operator.Extract extract
                    && extract.part() != DatePart.YEAR
                    && extract.part() != DatePart.ISO_YEAR));
  }

  /**
   * Rewrites a value for another time. {@code lookedUp} gives the calendars' columns at that time.
   */
  public Expr at(Expr other, UnaryOperator<Expr> lookedUp, Expr value) {
    return Calls.substitute(
        value,
        part -> {
          if (part.equals(time)) {
            return other;
          }
          if (part.equals(stored)) {
            return Calls.of(Builtin.FROM_LOCAL, part.type(), other, ((Call) time).arg(1));
          }
          return isOwn(part) ? lookedUp.apply(part) : null;
        });
  }

  /** Returns the condition on which a calendar is joined at another time. */
  public Expr conditionAt(Expr other, UnaryOperator<Expr> lookedUp, Join calendar) {
    if (!calendar.owns(stored)) {
      return at(other, lookedUp, calendar.condition());
    }
    return Calls.equal(lookedUp.apply(stored), at(other, lookedUp, stored));
  }

  private boolean isOwn(Expr part) {
    return part.equals(time)
        || part.equals(stored)
        || calendars.stream().anyMatch(join -> join.owns(part));
  }
}
