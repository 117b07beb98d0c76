package dev.quern.rewriter.algebra;

import dev.quern.model.table.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Walks over the steps of a relation. */
public final class Relations {
  private Relations() {}

  /** The relation and every step under it, those of subqueries too. */
  public static Stream<Relation> steps(Relation relation) {
    List<Relation> steps = new ArrayList<>();
    collect(relation, steps);
    return steps.stream();
  }

  private static void collect(Relation relation, List<Relation> steps) {
    steps.add(relation);
    inputs(relation).forEach(input -> collect(input, steps));
    expressions(relation).forEach(expr -> collectSubqueries(expr, steps));
  }

  private static void collectSubqueries(Expr expr, List<Relation> steps) {
    if (expr instanceof Subquery subquery) {
      collect(subquery.relation(), steps);
    }
    expr.children().forEach(child -> collectSubqueries(child, steps));
  }

  /** Whether every engine computes the same from one step's input. */
  public static boolean isPortable(Relation step) {
    return expressions(step).stream().noneMatch(expr -> expr.anyMatch(Relations::isEnginesOwn));
  }

  private static boolean isEnginesOwn(Expr part) {
    if (part instanceof Call call
        && (call.operator() instanceof Operator.Native || call.is(Builtin.SKETCH_COUNT))) {
      return true;
    }
    return part.type().is(DataType.Kind.OTHER)
        || (part instanceof Aggregate aggregate
            && (aggregate.function() == AggregateFunction.SKETCH
                || aggregate.function() == AggregateFunction.SKETCH_UNION));
  }

  /** Whether the same tables always give the same rows. */
  public static boolean isStable(Relation relation) {
    return steps(relation)
        .noneMatch(
            step ->
                (step instanceof Relation.Limit limit && !(limit.input() instanceof Relation.Sort))
                    || expressions(step).stream()
                        .anyMatch(expr -> expr.isRandom() || expr.readsClock()));
  }

  private static List<Relation> inputs(Relation relation) {
    if (relation instanceof Relation.Project project) {
      return List.of(project.input());
    } else if (relation instanceof Relation.Filter filter) {
      return List.of(filter.input());
    } else if (relation instanceof Relation.Aggregation aggregation) {
      return List.of(aggregation.input());
    } else if (relation instanceof Relation.Sort sort) {
      return List.of(sort.input());
    } else if (relation instanceof Relation.Limit limit) {
      return List.of(limit.input());
    } else if (relation instanceof Relation.Barrier barrier) {
      return List.of(barrier.input());
    } else if (relation instanceof Relation.Join join) {
      return List.of(join.left(), join.right());
    } else if (relation instanceof Relation.Filled filled) {
      return Stream.concat(Stream.of(filled.body()), filled.fillings().stream()).toList();
    }
    return relation instanceof Relation.SetOperation operation ? operation.inputs() : List.of();
  }

  /** The expressions of one step. */
  public static List<Expr> expressions(Relation step) {
    if (step instanceof Relation.Project project) {
      return project.outputs().stream().map(Assignment::value).toList();
    } else if (step instanceof Relation.Filter filter) {
      return filter.conditions();
    } else if (step instanceof Relation.Aggregation aggregation) {
      return Stream.concat(aggregation.groups().stream(), aggregation.formulas().stream())
          .map(Assignment::value)
          .toList();
    } else if (step instanceof Relation.Sort sort) {
      return sort.keys().stream().map(SortKey::value).toList();
    }
    return step instanceof Relation.Join join ? List.of(join.condition()) : List.of();
  }
}
