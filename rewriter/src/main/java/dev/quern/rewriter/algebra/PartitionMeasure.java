package dev.quern.rewriter.algebra;

import dev.quern.model.table.DataType;
import java.util.List;

/**
 * An aggregate of a formula's values, which are computed for each group and further dimensions.
 *
 * @param outer the name of that aggregate
 * @param conditions from FILTER; they act as the query's own filters would
 */
public record PartitionMeasure(
    Expr formula, List<Expr> include, String outer, List<Expr> conditions, DataType type)
    implements Expr {
  public PartitionMeasure of(Expr other) {
    return new PartitionMeasure(other, include, outer, conditions, type);
  }

  public PartitionMeasure where(List<Expr> further) {
    return new PartitionMeasure(
        formula, include, outer, MoreLists.concat(conditions, further), type);
  }

  @Override
  public List<Expr> children() {
    return MoreLists.concat(List.of(formula), include, conditions);
  }

  @Override
  public PartitionMeasure withChildren(List<Expr> children) {
    int end = 1 + include.size();
    return new PartitionMeasure(
        children.get(0),
        List.copyOf(children.subList(1, end)),
        outer,
        List.copyOf(children.subList(end, children.size())),
        type);
  }
}
