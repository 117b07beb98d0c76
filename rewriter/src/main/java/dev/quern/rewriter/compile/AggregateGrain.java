package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.quern.model.error.Suggestions;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.derivation.Dependencies;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.rollup.AggregateRewrites;
import dev.quern.rewriter.view.CombinedSource;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Join;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides, by a measure's {@code per}, whether its aggregates count source rows or the rows of a
 * join.
 */
final class AggregateGrain {
  private final Dataset dataset;
  private final String measure;
  private final boolean isStated;
  private final @Nullable Join join;
  private boolean hasAggregateOfJoin;

  AggregateGrain(Dataset dataset, String measure, @Nullable String per) {
    this.dataset = dataset;
    this.measure = measure;
    this.isStated = per != null;
    // A one-to-many join's rows are those that its aggregates count anyway.
    this.join =
        per == null || per.equalsIgnoreCase(JoinTree.SOURCE)
            ? null
            : Optional.of(named(per))
                .filter(found -> found.kind() != Join.Kind.ONE_TO_MANY)
                .orElse(null);
  }

  /** Returns an aggregate of the measure's own at its grain, or a refusal if that is in doubt. */
  Expr apply(Aggregate aggregate) {
    if (dataset.source() instanceof CombinedSource) {
      throw invalidDefinition(
          "A view that combines others has no rows of its own to aggregate; write a formula over their measures");
    }
    if (aggregate.ignoresRepeats() || (isStated && join == null)) {
      return aggregate;
    }
    if (join != null
        && new Dependencies(dataset, join.key()).determine(List.copyOf(aggregate.valueColumns()))) {
      hasAggregateOfJoin = true;
      return oncePerRow(aggregate, join);
    }
    return dataset
        .joinRepeatedIn(aggregate)
        .map(read -> refusal(aggregate, read))
        .orElse(aggregate);
  }

  /**
   * Settles the aggregates that earlier measures left in doubt, and checks that {@code per} meant
   * something.
   */
  Expr finish(Expr formula) {
    if (!isStated) {
      return formula;
    }
    Expr settled =
        formula.replace(
            part ->
                part instanceof Call call
                        && call.operator() instanceof Operator.Refusal
                        && !call.children().isEmpty()
                    ? apply((Aggregate) call.arg(0))
                    : null);
    boolean countsRepeats =
        settled.find(Aggregate.class).stream().anyMatch(each -> !each.ignoresRepeats());
    if (join != null && !hasAggregateOfJoin && countsRepeats) {
      throw invalidDefinition(
          "'per: %1$s' counts each row of that join once, but no aggregate of this measure's own takes its value from '%1$s' alone"
              .formatted(nameOf(join)));
    }
    return settled;
  }

  private Expr oncePerRow(Aggregate aggregate, Join rows) {
    if (new Dependencies(dataset, rows.key()).determine(aggregate.args())) {
      return aggregate.where(List.of(rows.matched())).oncePer(rows.key());
    }
    return AggregateRewrites.withoutCase(aggregate)
        .map(filtered -> AggregateFunctions.mapAggregates(filtered, each -> oncePerRow(each, rows)))
        .orElseThrow(
            () ->
                invalidDefinition(
                    "A row of '%s' has no single value here, since a condition reads other tables; write that condition as FILTER (WHERE ...)"
                        .formatted(nameOf(rows))));
  }

  private Expr refusal(Aggregate aggregate, Join read) {
    return Operator.Refusal.of(
        "Measure '%1$s' aggregates a column of the many-to-one join '%2$s', whose rows repeat. Its definition must say which is meant: 'per: %2$s' counts each row of the join once in a group, and 'per: source' counts it once for each source row"
            .formatted(measure, nameOf(read)),
        aggregate.type(),
        aggregate);
  }

  private Join named(String per) {
    String name = per.replace("`", "").toLowerCase(Locale.ROOT);
    List<Join> exact = dataset.joins().stream().filter(each -> nameOf(each).equals(name)).toList();
    List<Join> found =
        exact.isEmpty()
            ? dataset.joins().stream().filter(each -> each.name().endsWith("." + name)).toList()
            : List.of(Iterables.getLast(exact));
    if (found.size() == 1) {
      return found.get(0);
    }
    List<String> known =
        (found.isEmpty() ? dataset.joins() : found).stream().map(AggregateGrain::nameOf).toList();
    throw invalidDefinition(
        found.isEmpty()
            ? "'per' takes 'source' or the name of a join, and no join is named '"
                + per
                + "'"
                + Suggestions.didYouMean(name, known)
            : "'" + per + "' could be " + String.join(" or ", known) + "; write which");
  }

  /** Leaves out the prefix that keeps a view's joins apart from those of its base. */
  private static String nameOf(Join join) {
    return join.path().stream().filter(name -> !name.endsWith(":")).collect(joining("."));
  }
}
