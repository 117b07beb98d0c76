package dev.quern.rewriter.algebra;

import static com.google.common.base.Verify.verify;

import dev.quern.model.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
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
                        .anyMatch(
                            expr -> expr.isRandom() || expr.readsClock() || expr.readsParameter()));
  }

  public static boolean readsParameter(Relation relation) {
    return steps(relation)
        .flatMap(step -> expressions(step).stream())
        .anyMatch(Expr::readsParameter);
  }

  /** Returns a source's query with the expressions of every step rewritten, and the same fields. */
  public static Relation mapExpressions(Relation step, UnaryOperator<Expr> mapping) {
    List<Relation> inputs =
        inputs(step).stream().map(input -> mapExpressions(input, mapping)).toList();
    UnaryOperator<Expr> value = expr -> mapping.apply(mapSubqueries(expr, mapping));
    UnaryOperator<List<Assignment>> outputs =
        all ->
            all.stream()
                .map(each -> new Assignment(each.field(), value.apply(each.value())))
                .toList();
    if (step instanceof Relation.Project project) {
      return new Relation.Project(inputs.get(0), outputs.apply(project.outputs()));
    } else if (step instanceof Relation.Filter filter) {
      return inputs.get(0).filter(filter.conditions().stream().map(value).toList());
    } else if (step instanceof Relation.Aggregation aggregation) {
      return new Relation.Aggregation(
          inputs.get(0),
          outputs.apply(aggregation.groups()),
          outputs.apply(aggregation.formulas()));
    } else if (step instanceof Relation.Join join) {
      return new Relation.Join(
          join.kind(), inputs.get(0), inputs.get(1), value.apply(join.condition()));
    } else if (step instanceof Relation.Sort sort) {
      return new Relation.Sort(
          inputs.get(0),
          sort.keys().stream()
              .map(key -> new SortKey(value.apply(key.value()), key.direction()))
              .toList());
    } else if (step instanceof Relation.Limit limit) {
      return new Relation.Limit(inputs.get(0), limit.count(), limit.offset());
    } else if (step instanceof Relation.SetOperation operation) {
      return new Relation.SetOperation(operation.kind(), inputs, operation.fields());
    }
    verify(inputs.isEmpty(), "A source has no step such as %s", step);
    return step;
  }

  private static Expr mapSubqueries(Expr expr, UnaryOperator<Expr> mapping) {
    Expr mapped = expr.mapChildren(child -> mapSubqueries(child, mapping));
    return mapped instanceof Subquery query
        ? new Subquery(
            query.kind(),
            query.operands(),
            mapExpressions(query.relation(), mapping),
            query.parameters())
        : mapped;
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
