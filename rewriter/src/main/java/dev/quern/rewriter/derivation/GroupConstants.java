package dev.quern.rewriter.derivation;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.Subquery;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.CommonTypes;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the expressions that have one value throughout each group of a query. */
public final class GroupConstants {
  private GroupConstants() {}

  public static List<Expr> of(List<Expr> groups, List<Expr> conditions) {
    // A condition is itself true in every row that it lets through.
    List<Expr> fixed = conditions.stream().flatMap(GroupConstants::fixedBy).toList();
    return MoreLists.concat(groups, conditions, fixed).stream()
        .flatMap(GroupConstants::withUncast)
        .toList();
  }

  /** Returns the periods that a lower and an upper bound on a time hold all its values within. */
  public static List<Expr> periodsFixedBy(List<Expr> conditions, ZoneId zone) {
    Map<Expr, LocalDateTime> starts = new HashMap<>();
    Map<Expr, LocalDateTime> ends = new LinkedHashMap<>();
    for (Expr condition : conditions) {
      Expr local =
          InstantRange.of(condition)
              .flatMap(range -> range.withoutZone().or(() -> range.onClockOf(zone)))
              .orElse(condition);
      if (local instanceof Call test) {
        boolean isLower = test.is(Builtin.GREATER) || test.is(Builtin.GREATER_OR_EQUAL);
        TimeUse.localBoundary(test)
            .ifPresent(moment -> (isLower ? starts : ends).put(test.arg(0), moment));
      }
    }
    List<Expr> periods = new ArrayList<>();
    ends.forEach(
        (time, end) -> {
          LocalDateTime start = starts.get(time);
          for (DateUnit unit : EnumSet.range(DateUnit.HOUR, DateUnit.YEAR)) {
            if (start != null && unit.truncate(start).equals(unit.truncate(end.minusNanos(1)))) {
              periods.add(Calls.truncate(unit, time));
            }
          }
        });
    return periods;
  }

  /** Returns the parts of times that labels such as 2024-03 show in digits. */
  public static List<Expr> partsShownBy(List<Expr> labels) {
    return labels.stream().flatMap(GroupConstants::partsShownBy).toList();
  }

  private static Stream<Expr> partsShownBy(Expr label) {
    if (!(label instanceof Call call)) {
      return Stream.empty();
    }
    boolean showsOperands =
        call.is(Builtin.CONCAT)
            || (call.is(Builtin.CAST) && call.type().is(DataType.Kind.TEXT))
            || (call.operator() instanceof Operator.Portable function
                && function.name().equals("pad_with_zeros"));
    if (showsOperands) {
      return call.children().stream().flatMap(GroupConstants::partsShownBy);
    }
    return call.operator() instanceof Operator.Extract ? Stream.of(call) : Stream.empty();
  }

  private static Stream<Expr> fixedBy(Expr condition) {
    if (!(condition instanceof Call call)) {
      return Stream.empty();
    }
    if (call.is(Builtin.EQUAL) || call.is(Builtin.NOT_DISTINCT)) {
      return Stream.of(0, 1).filter(side -> isConstant(call.arg(1 - side))).map(call::arg);
    }
    return call.is(Builtin.IS_NULL) ? Stream.of(call.arg(0)) : Stream.empty();
  }

  private static boolean isConstant(Expr value) {
    return value instanceof Literal
        || (value instanceof Subquery query && query.children().isEmpty());
  }

  /** Adds the operand of a lossless cast, which the cast's value determines. */
  private static Stream<Expr> withUncast(Expr value) {
    return value instanceof Call call && call.is(Builtin.CAST) && isLossless(call)
        ? Stream.concat(Stream.of(value), withUncast(call.arg(0)))
        : Stream.of(value);
  }

  private static boolean isLossless(Call cast) {
    DataType from = cast.arg(0).type();
    DataType to = cast.type();
    return CommonTypes.widensExactly(cast)
        || (from.is(DataType.Kind.INTEGER) && to.is(DataType.Kind.DOUBLE))
        || (from.is(DataType.Kind.DATE)
            && (to.is(DataType.Kind.TIMESTAMP) || to.is(DataType.Kind.TEXT)));
  }
}
