package dev.quern.rewriter.syntax;

import dev.quern.rewriter.algebra.ExpansionLimit;
import dev.quern.rewriter.algebra.MoreLists;
import java.util.List;
import java.util.function.BinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** Keeps syntax trees within what can be walked. */
public final class TreeLimits {
  /** A shorter chain keeps the nesting that was written, which rollups have stored. */
  private static final int LONGEST_CHAIN = 256;

  private TreeLimits() {}

  /** Refuses a tree whose shared nodes make it too large, as in a CASE on a CASE on a CASE. */
  public static void requireBounded(SqlNode tree) {
    count(tree, ExpansionLimit.ofTerms());
  }

  private static void count(@Nullable SqlNode node, ExpansionLimit terms) {
    terms.add();
    if (node instanceof SqlCall call) {
      call.getOperandList().forEach(operand -> count(operand, terms));
    } else if (node instanceof SqlNodeList list) {
      list.forEach(item -> count(item, terms));
    }
  }

  /** Joins the operands of an associative operator in a tree that stays shallow. */
  static SqlNode chain(List<SqlNode> operands, BinaryOperator<SqlNode> operator) {
    return operands.size() <= LONGEST_CHAIN
        ? operands.stream().reduce(operator).orElseThrow()
        : MoreLists.reduceInHalves(operands, operator);
  }
}
