package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;
import static java.util.stream.Collectors.joining;

import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.WindowMeasure;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Join;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Checks that one-to-many joins are read only in aggregates, and one branch in each. */
record BranchRules(Dataset dataset) {
  /** Returns the expression, after checking that it has one value for each source row. */
  Expr ofSourceRow(Expr expr) {
    List<Join> branch = dataset.branchOf(expr);
    if (!branch.isEmpty()) {
      throw invalidDefinition(
          "Join '"
              + branch.get(0).name()
              + "' is one_to_many, so its columns have no single value for a source row; use them inside a measure's aggregate");
    }
    return expr;
  }

  /** Returns the formula, after checking that each aggregate has one kind of row. */
  Expr checkAggregates(Expr formula) {
    for (Aggregate aggregate : formula.find(Aggregate.class)) {
      List<Join> branch = dataset.branchOf(aggregate);
      if (!branch.isEmpty()
          && !dataset.branchOf(branch.get(branch.size() - 1).condition()).equals(branch)) {
        throw invalidDefinition(
            "One aggregate cannot mix the one_to_many joins "
                + branch.stream().map(join -> "'" + join.name() + "'").collect(joining(" and "))
                + "; aggregate each apart, and combine the results");
      }
    }
    for (WindowMeasure window : formula.find(WindowMeasure.class)) {
      window.conditions().forEach(this::ofSourceRow);
      Set<Aggregate> aggregates = window.formula().find(Aggregate.class);
      // An aggregate that cannot merge would need the branch's own rows in a window's cells, but
      // those hold the source's rows.
      Predicate<Aggregate> inBranch = each -> !dataset.branchOf(each).isEmpty();
      boolean anyInBranch = aggregates.stream().anyMatch(inBranch);
      if (aggregates.stream()
          .filter(each -> !each.merges())
          .anyMatch(each -> each.ignoresRepeats() ? inBranch.test(each) : anyInBranch)) {
        throw invalidDefinition(
            "A window over a one_to_many join cannot hold a distinct count or a percentile");
      }
    }
    return formula;
  }
}
