package dev.quern.rewriter.algebra;

import dev.quern.model.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Walks over the steps of a relation. */
public final class Relations {
  private Relations() {}

  /** Returns the relation and every step under it, those of subqueries too. */
  public static Stream<Relation> steps(Relation relation) {
    List<Relation> steps = new ArrayList<>();
    collect(relation, steps, () -> {});
    return steps.stream();
  }

  /** Refuses a relation whose shared steps would make it too large to write out. */
  public static Relation bounded(Relation relation) {
    collect(relation, new ArrayList<>(), ExpansionLimit.ofTerms()::add);
    return relation;
  }

  private static void collect(Relation relation, List<Relation> steps, Runnable onPart) {
    onPart.run();
    steps.add(relation);
    inputs(relation).forEach(input -> collect(input, steps, onPart));
    expressions(relation).forEach(expr -> collectSubqueries(expr, steps, onPart));
  }

  private static void collectSubqueries(Expr expr, List<Relation> steps, Runnable onPart) {
    onPart.run();
    if (expr instanceof Subquery subquery) {
      collect(subquery.relation(), steps, onPart);
    }
    expr.children().forEach(child -> collectSubqueries(child, steps, onPart));
  }

  /** Returns the columns of each source table that the relation's rows depend on. */
  public static Map<TableName, Set<String>> columnsRead(Relation relation) {
    Set<Field> needed = new HashSet<>(relation.fields());
    Map<TableName, Set<String>> read = new HashMap<>();
    // Each step comes before those that it reads.
    for (Relation step : steps(relation).toList()) {
      if (step instanceof Relation.Scan scan) {
        read.computeIfAbsent(scan.table(), table -> new HashSet<>())
            .addAll(scan.fields().stream().filter(needed::contains).map(Field::name).toList());
      } else if (step instanceof Relation.SetOperation || step instanceof Relation.Filled) {
        inputs(step).forEach(input -> needed.addAll(input.fields()));
      }
      List<Expr> values =
          step instanceof Relation.Project project
              ? project.outputs().stream()
                  .filter(output -> needed.contains(output.field()))
                  .map(Assignment::value)
                  .toList()
              : expressions(step);
      values.forEach(value -> addFields(value, needed));
    }
    return read;
  }

  private static void addFields(Expr expr, Set<Field> fields) {
    if (expr instanceof Field field) {
      fields.add(field);
    } else if (expr instanceof Subquery subquery) {
      fields.addAll(subquery.relation().fields());
    }
    expr.children().forEach(child -> addFields(child, fields));
  }

  /** Returns whether every engine computes the same result from one step's input. */
  public static boolean isPortable(Relation step) {
    return expressions(step).stream().noneMatch(expr -> expr.anyMatch(Relations::isEngineSpecific));
  }

  private static boolean isEngineSpecific(Expr part) {
    if (part instanceof Call call
        && (call.operator() instanceof Operator.Native || call.is(Builtin.SKETCH_COUNT))) {
      return true;
    }
    return !part.type().isPortable()
        || (part instanceof Aggregate aggregate
            && (aggregate.function() == AggregateFunction.SKETCH
                || aggregate.function() == AggregateFunction.SKETCH_UNION));
  }

  /** Returns whether the same tables always give the same rows. */
  public static boolean isStable(Relation relation) {
    return steps(relation)
        .noneMatch(
            step ->
                (step instanceof Relation.Limit limit && !(limit.input() instanceof Relation.Sort))
                    || expressions(step).stream()
                        .anyMatch(expr -> expr.isRandom() || expr.readsClock()));
  }

  private static List<Relation> inputs(Relation relation) {
    if (relation instanceof Relation.Unary step) {
      return List.of(step.input());
    } else if (relation instanceof Relation.Join join) {
      return List.of(join.left(), join.right());
    } else if (relation instanceof Relation.Filled filled) {
      return MoreLists.concat(List.of(filled.body()), filled.fillings());
    }
    return relation instanceof Relation.SetOperation operation ? operation.inputs() : List.of();
  }

  public static List<Expr> expressions(Relation step) {
    if (step instanceof Relation.Project project) {
      return Assignment.values(project.outputs());
    } else if (step instanceof Relation.Filter filter) {
      return filter.conditions();
    } else if (step instanceof Relation.Aggregation aggregation) {
      return Assignment.values(MoreLists.concat(aggregation.groups(), aggregation.formulas()));
    } else if (step instanceof Relation.Sort sort) {
      return sort.keys().stream().map(SortKey::value).toList();
    }
    return step instanceof Relation.Join join ? List.of(join.condition()) : List.of();
  }
}
