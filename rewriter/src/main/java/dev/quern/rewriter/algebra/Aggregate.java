package dev.quern.rewriter.algebra;

import dev.quern.model.table.DataType;
import java.util.List;

/** An aggregate over the rows that meet all the conditions. A stored one is a component. */
public record Aggregate(
    AggregateFunction function,
    boolean distinct,
    List<Expr> args,
    List<Expr> conditions,
    DataType type)
    implements Expr {
  public static final Aggregate ROW_COUNT = of(AggregateFunction.COUNT, DataType.BIGINT);

  public static Aggregate of(AggregateFunction function, DataType type, Expr... args) {
    return new Aggregate(function, false, List.of(args), List.of(), type);
  }

  public Aggregate withConditions(List<Expr> others) {
    return new Aggregate(function, distinct, args, others.stream().distinct().toList(), type);
  }

  /** Restricts this aggregate to the rows that also meet further conditions. */
  public Aggregate where(List<Expr> further) {
    return withConditions(MoreLists.concat(conditions, further));
  }

  /** Returns whether its value for several groups follows from its value for each of them. */
  public boolean merges() {
    return !distinct && !function.needsAllValues();
  }

  public boolean ignoresRepeats() {
    return distinct || function.ignoresRepeats();
  }

  @Override
  public List<Expr> children() {
    return conditions.isEmpty() ? args : MoreLists.concat(args, conditions);
  }

  @Override
  public Aggregate withChildren(List<Expr> children) {
    return new Aggregate(
        function,
        distinct,
        List.copyOf(children.subList(0, args.size())),
        List.copyOf(children.subList(args.size(), children.size())),
        type);
  }
}
