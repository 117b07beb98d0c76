package dev.quern.rewriter.view;

import static java.util.function.Predicate.not;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.Relations;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.Folding;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps the values of parameters away from the rows that a policy hides. Whoever asks chooses them,
 * and could make {@code 1 / (amount - guess)} fail on such a row. {@link SecurityBarriers} shields
 * the view's columns, and this its rows.
 */
record ParameterLeaks(MetricView view, Folding folding) {

  /**
   * Returns the per-query filter, with what may fail computed only for the rows that the policy
   * admits.
   */
  List<Expr> guardedFilter() {
    Dataset rows = view.dataset();
    refuseIf(mayFail(rows.source()), "its source");
    for (Join join : rows.joins()) {
      refuseIf(mayFail(join.source()) || mayFail(join.condition()), "a join");
    }
    refuseIf(
        rows.windows().stream()
            .flatMap(each -> each.window().children().stream())
            .anyMatch(this::mayFail),
        "a window function");
    refuseIf(rows.filter().stream().anyMatch(this::mayFail), "its filter");
    List<Expr> policy = view.perQueryFilter().stream().filter(not(Expr::readsParameter)).toList();
    List<Expr> guarded = new ArrayList<>();
    for (Expr condition : view.perQueryFilter()) {
      boolean mayFail = mayFail(condition);
      refuseIf(mayFail && policy.isEmpty(), "its filter");
      guarded.add(mayFail ? Calls.when(Calls.and(policy), condition) : condition);
    }
    return guarded;
  }

  /** A value that leaves a source as a column could be computed with anywhere. */
  private boolean mayFail(ViewSource source) {
    return source instanceof ViewSource.Query query
        && Relations.steps(query.relation()).anyMatch(this::mayFail);
  }

  private boolean mayFail(Relation step) {
    boolean onlyTests = step instanceof Relation.Filter || step instanceof Relation.Join;
    return Relations.expressions(step).stream()
        .anyMatch(onlyTests ? this::mayFail : Expr::readsParameter);
  }

  /** What reads no parameter fails for every value or for none, so it counts as a column. */
  private boolean mayFail(Expr expr) {
    Expr chosen =
        expr.replace(
            part ->
                !part.readsParameter()
                        && (part.contains(SourceColumn.class) || part.contains(Field.class))
                    ? Field.holding(List.of(part))
                    : null);
    return expr.readsParameter()
        && Leakproofness.mayFail(Calls.at(Instant.EPOCH, folding.fold(chosen)));
  }

  private void refuseIf(boolean mayLeak, String where) {
    if (mayLeak) {
      throw new QuernException(
          ErrorCode.FORBIDDEN,
          "View '%s' hides rows from you, and computes with a parameter in %s, where an error could reveal them; a parameter may only be compared there"
              .formatted(view.name(), where));
    }
  }
}
