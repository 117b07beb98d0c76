package dev.quern.rewriter.function;

import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.WindowMeasure;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Replaces parameters with their values. {@code outlet = 'all' OR channel = outlet} becomes {@code
 * TRUE} for one value and {@code channel = 'web'} for another.
 */
public final class ParameterFolding implements Folding {
  /** Gives the value for a use of a parameter, or that use to leave it open. */
  private final Function<Call, Expr> values;

  private final UnaryOperator<Expr> pruning;

  ParameterFolding(Function<Call, Expr> values, UnaryOperator<Expr> pruning) {
    this.values = values;
    this.pruning = pruning;
  }

  /** Folds the parameters that have a value, which must be of their type. */
  public static ParameterFolding of(Map<Operator.Parameter, Expr> values) {
    return new ParameterFolding(
        use -> values.getOrDefault((Operator.Parameter) use.operator(), use), BranchPruning::of);
  }

  @Override
  public ParameterFolding keepingColumns() {
    return new ParameterFolding(values, UnaryOperator.identity());
  }

  @Override
  public Expr fold(Expr expr) {
    if (!expr.readsParameter()) {
      return expr;
    }
    if (expr instanceof Aggregate aggregate) {
      return foldAggregate(aggregate);
    }
    Expr folded = expr.mapChildren(this::fold);
    if (folded instanceof WindowMeasure window) {
      return new WindowMeasure(
          window.formula(),
          window.frames().stream().map(frame -> frame.mapDistances(this::fold)).toList(),
          window.conditions());
    }
    if (!(folded instanceof Call call)) {
      return folded;
    }
    if (call.operator() instanceof Operator.Parameter) {
      return values.apply(call);
    }
    return pruning.apply(
        call.operator() instanceof Operator.Deferred
            ? DeferredCalls.resume(call)
            : Calls.simplify(call));
  }
}
