package dev.quern.rewriter.plan;

import dev.quern.rewriter.function.GenerateSeries;
import dev.quern.rewriter.syntax.Form;
import dev.quern.rewriter.syntax.FormOperator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** Finds the call of {@code generate_series} in a select list, where it multiplies the rows. */
final class SeriesCalls {
  private SeriesCalls() {}

  /** Finds the only call. Returns empty if there are several, or if there are windows too. */
  static Optional<RexCall> in(List<RexNode> columns) {
    Set<RexCall> calls = new HashSet<>();
    columns.forEach(
        column -> collect(column, new Form.Scalar(GenerateSeries.FUNCTION)::equals, calls));
    if (calls.size() == 1) {
      columns.forEach(column -> collect(column, Form.Over.class::isInstance, calls));
    }
    return calls.size() == 1 ? calls.stream().findFirst() : Optional.empty();
  }

  /** Replaces the call in an expression with the input's column at {@code index}. */
  static RexNode asColumn(RexNode expression, RexCall series, int index) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            return call.equals(series)
                ? new RexInputRef(index, call.getType())
                : super.visitCall(call);
          }
        });
  }

  private static void collect(RexNode node, Predicate<Form> test, Set<RexCall> found) {
    if (node instanceof RexCall call) {
      if (FormOperator.formOf(call.getOperator()).filter(test).isPresent()) {
        found.add(call);
      }
      call.getOperands().forEach(operand -> collect(operand, test, found));
    }
  }
}
