package dev.quern.rewriter.algebra;

import dev.quern.model.table.DataType;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A query used as a value. It sees the outer row only through {@code parameters}, so the outer
 * query can be rewritten without looking inside.
 */
public record Subquery(
    Kind kind, List<Expr> operands, Relation relation, List<Assignment> parameters)
    implements Expr {
  /** What is asked of the query's rows. Only {@code IN} has operands. */
  public enum Kind {
    SCALAR,
    EXISTS,
    IN
  }

  @Override
  public DataType type() {
    return kind == Kind.SCALAR ? relation.field(0).type() : DataType.BOOLEAN;
  }

  @Override
  public List<Expr> children() {
    return MoreLists.concat(operands, Assignment.values(parameters));
  }

  @Override
  public Subquery withChildren(List<Expr> children) {
    return new Subquery(
        kind,
        List.copyOf(children.subList(0, operands.size())),
        relation,
        IntStream.range(0, parameters.size())
            .mapToObj(
                i -> new Assignment(parameters.get(i).field(), children.get(operands.size() + i)))
            .toList());
  }
}
