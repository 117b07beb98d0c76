package dev.quern.rewriter.view;

import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.function.Calls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Aggregates over one-to-many joins without letting one multiply another. The source's rows and
 * each branch's rows are stacked, and every aggregate keeps to those of its own branch.
 */
final class OneToManyBranches {
  private final MetricQuery query;
  private final Map<List<Join>, List<Aggregate>> aggregates = new LinkedHashMap<>();

  OneToManyBranches(MetricQuery query) {
    this.query = query;
    aggregates.put(List.of(), new ArrayList<>());
    for (Aggregate aggregate : Expr.findIn(query.formulas(), Aggregate.class)) {
      aggregates
          .computeIfAbsent(query.view().dataset().branchOf(aggregate), branch -> new ArrayList<>())
          .add(aggregate);
    }
  }

  boolean areNeeded() {
    return aggregates.size() > 1;
  }

  Relation aggregate() {
    List<Expr> values = new ArrayList<>(query.groups());
    aggregates.values().forEach(ofBranch -> values.addAll(inputs(ofBranch)));
    List<Expr> columns = values.stream().distinct().toList();
    List<List<Aggregate>> branches = List.copyOf(aggregates.values());
    Relation stacked =
        Relation.unionAll(
            IntStream.range(0, branches.size())
                .mapToObj(i -> rowsOf(i, branches.get(i), columns))
                .toList());
    Function<Expr, Expr> field = column -> stacked.field(1 + columns.indexOf(column));
    Map<Expr, Expr> fields = new HashMap<>();
    branches.forEach(own -> inputs(own).forEach(input -> fields.put(input, field.apply(input))));
    Map<Expr, Expr> bound = new HashMap<>();
    for (int i = 0; i < branches.size(); i++) {
      List<Expr> inBranch = List.of(Calls.equal(stacked.field(0), Literal.of(i)));
      for (Aggregate aggregate : branches.get(i)) {
        bound.put(aggregate, aggregate.where(inBranch).replace(fields::get));
      }
    }
    return SecurityBarriers.beforeComputing(query, stacked)
        .aggregate(
            query.groups().stream().map(field).toList(),
            query.formulas().stream().map(formula -> formula.replace(bound::get)).toList());
  }

  /** Returns the branch's number, then the columns, with NULL for those that it does not use. */
  private Relation rowsOf(int number, List<Aggregate> own, List<Expr> columns) {
    Set<Expr> used = new HashSet<>(query.groups());
    used.addAll(inputs(own));
    List<Expr> values = new ArrayList<>(List.of(Literal.of(number)));
    columns.forEach(
        column -> values.add(used.contains(column) ? column : Literal.nullOf(column.type())));
    return query.listing(values).overSource();
  }

  private static Set<Expr> inputs(List<Aggregate> aggregates) {
    Set<Expr> inputs = new LinkedHashSet<>(Expr.findIn(aggregates, SourceColumn.class));
    inputs.addAll(Expr.findIn(aggregates, Field.class));
    return inputs;
  }
}
