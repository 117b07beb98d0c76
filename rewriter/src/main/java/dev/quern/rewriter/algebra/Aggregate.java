package dev.quern.rewriter.algebra;

import dev.quern.model.table.DataType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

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

  /** Counts the rows that have the same keys as one. The keys must determine its arguments. */
  public Aggregate oncePer(List<Expr> keys) {
    return where(List.of(new Call(Builtin.ONCE_PER, keys, DataType.BOOLEAN)));
  }

  /** Returns the condition that {@link #oncePer} has added. */
  public Optional<Expr> keyCondition() {
    for (Expr condition : conditions) {
      if (condition instanceof Call call && call.is(Builtin.ONCE_PER)) {
        return Optional.of(call);
      }
    }
    return Optional.empty();
  }

  /** Returns the values of each row that it reads, apart from constants. */
  public List<Expr> inputs() {
    Optional<Expr> once = keyCondition();
    return children().stream()
        .flatMap(
            child -> once.equals(Optional.of(child)) ? child.children().stream() : Stream.of(child))
        .filter(input -> !(input instanceof Literal))
        .toList();
  }

  public boolean isKeyed() {
    return keyCondition().isPresent();
  }

  /** Returns whether its value for several groups follows from its value for each of them. */
  public boolean merges() {
    return !distinct && !function.needsAllValues() && !isKeyed();
  }

  public boolean ignoresRepeats() {
    return distinct || function.ignoresRepeats() || isKeyed();
  }

  /**
   * Returns the columns that its value is computed from, apart from those that only conditions
   * read.
   */
  public List<SourceColumn> valueColumns() {
    return args.stream().flatMap(Aggregate::valueColumns).toList();
  }

  private static Stream<SourceColumn> valueColumns(Expr value) {
    if (value instanceof SourceColumn column) {
      return Stream.of(column);
    }
    if (value.type().is(DataType.Kind.BOOLEAN)) {
      return Stream.empty();
    }
    boolean isCase = value instanceof Call call && call.is(Builtin.CASE);
    return value.children().stream()
        .filter(part -> !isCase || !part.type().is(DataType.Kind.BOOLEAN))
        .flatMap(Aggregate::valueColumns);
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
