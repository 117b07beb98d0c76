package dev.quern.rewriter.compile;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.compile.ModelGraph.Step;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.ScalarFunctions;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.WindowColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The rows of one dataset, left-joined to each dataset that exactly one path leads to. */
final class ModelStar {
  private final ModelDataset home;
  private final Map<ModelDataset, Join> joins = new LinkedHashMap<>();
  private final Map<ModelDataset, String> refused = new LinkedHashMap<>();

  ModelStar(ModelDataset home, ModelGraph graph, SqlEnvironment environment) {
    this.home = home;
    graph
        .routesFrom(home)
        .forEach(
            (dataset, route) -> {
              Optional<String> reason =
                  route
                      .other()
                      .map(other -> ambiguity(dataset, route.path(), other))
                      .or(() -> invalidKey(route.path()));
              if (reason.isPresent()) {
                refused.put(dataset, reason.get());
              } else {
                joins.put(dataset, join(route.path(), environment));
              }
            });
  }

  ModelDataset home() {
    return home;
  }

  Dataset rows() {
    return new Dataset(home.source(), List.copyOf(joins.values()), List.of(), home.windows());
  }

  /** Returns the fields of all datasets that it reaches. Those that it cannot join are refusals. */
  List<Dimension> dimensions() {
    return Streams.concat(Stream.of(home), joins.keySet().stream(), refused.keySet().stream())
        .flatMap(
            dataset ->
                dataset.fields().stream().map(field -> field.withExpr(read(dataset, field.expr()))))
        .toList();
  }

  /** Returns an expression over a dataset's own source as each of these rows sees it. */
  Expr read(ModelDataset dataset, Expr value) {
    if (dataset.equals(home)) {
      return value;
    }
    Join join = joins.get(dataset);
    if (join == null) {
      String noPath =
          "No many-to-one path leads from dataset '%s' to '%s'"
              .formatted(home.name(), dataset.name());
      return Operator.Refusal.of(refused.getOrDefault(dataset, noPath), value.type());
    }
    if (WindowColumn.isIn(value)) {
      return Operator.Refusal.of(
          "It holds a window function, which dataset '%s' cannot read through a join; compute it in the source query of '%s'"
              .formatted(home.name(), dataset.name()),
          value.type());
    }
    Expr joined = at(join.path(), value);
    return isNullWithoutRow(value) ? joined : Calls.when(join.matched(), joined);
  }

  /** A plain value is kept plain, so that rollups can derive one form of it from another. */
  private static boolean isNullWithoutRow(Expr value) {
    try {
      return value instanceof SourceColumn
          || Literal.isNull(
              Calls.substitute(
                  value,
                  part -> part instanceof SourceColumn ? Literal.nullOf(part.type()) : null));
    } catch (QuernException failsOnNulls) {
      return false;
    }
  }

  private Join join(List<Step> steps, SqlEnvironment environment) {
    Step last = steps.get(steps.size() - 1);
    List<String> path =
        steps.stream().map(step -> step.to().name().toLowerCase(Locale.ROOT)).toList();
    List<Expr> equalities = new ArrayList<>();
    for (ModelGraph.Key key : last.keys()) {
      List<Expr> sides = List.of(read(last.from(), key.from()), at(path, key.to()));
      equalities.add(ScalarFunctions.call("=", sides, environment));
    }
    return new Join(path, last.to().source(), Calls.and(equalities), Join.Kind.MANY_TO_ONE);
  }

  private static Expr at(List<String> path, Expr value) {
    return value.replace(
        part ->
            part instanceof SourceColumn column
                ? new SourceColumn(path, column.name(), column.type())
                : null);
  }

  private String ambiguity(ModelDataset dataset, List<Step> one, List<Step> other) {
    return "More than one path leads from dataset '%s' to '%s': by %s, and by %s. Declare a dataset for each role of the table"
        .formatted(home.name(), dataset.name(), written(one), written(other));
  }

  /** The route to each earlier dataset of a path has been looked at already. */
  private Optional<String> invalidKey(List<Step> path) {
    Step last = path.get(path.size() - 1);
    List<Expr> keys = last.keys().stream().flatMap(key -> Stream.of(key.from(), key.to())).toList();
    return Optional.ofNullable(refused.get(last.from()))
        .or(
            () ->
                Operator.Refusal.firstIn(keys)
                    .map(why -> "Relationship '" + last.name() + "' cannot be crossed. " + why));
  }

  private static String written(List<Step> path) {
    return path.stream().map(Step::name).collect(joining(" then "));
  }
}
