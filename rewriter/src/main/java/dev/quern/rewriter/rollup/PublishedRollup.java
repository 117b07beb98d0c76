package dev.quern.rewriter.rollup;

import static java.util.Objects.requireNonNull;

import dev.quern.model.table.Column;
import dev.quern.model.view.MaterializationDefinition;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.view.Declaration;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Policies;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A declared rollup as other programs read it: its dimensions, then the values of its measures. */
public record PublishedRollup(MetricView view, Declaration declaration) {
  /** Returns the rollups that the view publishes. */
  public static List<PublishedRollup> publishedBy(MetricView view) {
    return view.declarations().stream()
        .filter(declared -> declared.definition().publishing() != null)
        .map(declared -> new PublishedRollup(view, declared))
        .toList();
  }

  public String name() {
    return declaration.definition().name().text();
  }

  public MaterializationDefinition.Publishing publishing() {
    return requireNonNull(declaration.definition().publishing());
  }

  public List<Column> columns() {
    return Stream.concat(
            declaration.dimensions().stream().map(each -> new Column(each.name(), each.type())),
            declaration.measures().stream().map(each -> new Column(each.name(), each.type())))
        .distinct()
        .toList();
  }

  /**
   * Computes the published rows from the stored ones, masked as for someone who has no role.
   * Returns empty if they depend on the viewer.
   */
  public Optional<Match.Found> read(Rollup rollup, String qualifiedTable, Instant now) {
    MetricView masked = Policies.masked(view, Set.of());
    List<Expr> groups =
        declaration.dimensions().stream()
            .distinct()
            .map(
                each ->
                    Calls.at(now, masked.dimensions().get(view.dimensions().indexOf(each)).expr()))
            .toList();
    List<Expr> formulas =
        declaration.measures().stream()
            .distinct()
            .map(each -> Calls.at(now, masked.measure(each.name()).orElseThrow().formula()))
            .toList();
    List<Expr> filter =
        view.perQueryFilter().stream().map(condition -> Calls.at(now, condition)).toList();
    MetricQuery query = MetricQuery.over(masked, filter).grouping(groups, formulas);
    if (query.expressions().stream().anyMatch(Expr::readsViewer)
        || !(rollup.read(query, qualifiedTable) instanceof Match.Found found)) {
      return Optional.empty();
    }
    Relation typed =
        found
            .relation()
            .project(
                found.relation().fields().stream().map(PublishedRollup::castToOwnType).toList());
    return Optional.of(new Match.Found(typed, found.exact(), found.doubts()));
  }

  /** An engine may widen a sum to a type that readers do not expect. */
  private static Expr castToOwnType(Field value) {
    return value.type().isNumber() ? new Call(Builtin.CAST, List.of(value), value.type()) : value;
  }
}
