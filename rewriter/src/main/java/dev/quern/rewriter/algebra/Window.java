package dev.quern.rewriter.algebra;

import dev.quern.model.table.DataType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A window function call. The function's arguments are its children, but not the function. */
public record Window(
    Aggregate function, List<Expr> partition, List<SortKey> order, @Nullable WindowFrame frame)
    implements Expr {
  @Override
  public DataType type() {
    return function.type();
  }

  @Override
  public List<Expr> children() {
    return MoreLists.concat(
        function.children(), partition, order.stream().map(SortKey::value).toList());
  }

  @Override
  public Window withChildren(List<Expr> children) {
    int orderStart = children.size() - order.size();
    int partitionStart = orderStart - partition.size();
    return new Window(
        function.withChildren(children.subList(0, partitionStart)),
        List.copyOf(children.subList(partitionStart, orderStart)),
        IntStream.range(0, order.size())
            .mapToObj(i -> new SortKey(children.get(orderStart + i), order.get(i).direction()))
            .toList(),
        frame);
  }
}
