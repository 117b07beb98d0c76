package dev.quern.rewriter.measure;

import static java.util.Objects.requireNonNull;

import dev.quern.model.table.Column;
import dev.quern.model.view.MaterializationDefinition;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.rollup.Match;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.view.BoundViews;
import dev.quern.rewriter.view.Declaration;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Policies;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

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
    return declaration.columns().stream()
        .map(each -> new Column(each.name(), each.type()))
        .distinct()
        .toList();
  }

  /**
   * Computes the published rows from the stored ones, masked as for someone who has no role, and
   * with the defaults of parameters. Returns empty if they depend on the viewer, or on a parameter
   * that has no default.
   */
  public Optional<Match.Found> read(Rollup rollup, String qualifiedTable, Instant now) {
    MetricView masked = BoundViews.withDefaults(Policies.masked(view, Set.of()), now);
    UnaryOperator<List<Expr>> atNow =
        exprs -> exprs.stream().map(expr -> Calls.at(now, expr)).toList();
    MetricQuery query =
        MetricQuery.over(masked, atNow.apply(masked.perQueryFilter()))
            .grouping(
                atNow.apply(masked.exprsOf(declaration.dimensions())),
                atNow.apply(masked.exprsOf(declaration.measures())));
    if (query.expressions().stream()
        .anyMatch(each -> each.readsViewer() || each.readsParameter() || each.isRefused())) {
      return Optional.empty();
    }
    List<Match> matches = new ArrayList<>();
    Function<MetricQuery, Relation> stored =
        part -> {
          // A spine's calendar is a star of its own.
          Match match =
              part.view().name().equals(view.name())
                  ? rollup.read(part, qualifiedTable)
                  : new Match.NeedsRows();
          matches.add(match);
          return match instanceof Match.Found found
              ? found.relation()
              : new Relation.Slot(0, part.newFields());
        };
    Relation rows = new Decomposition(stored, expr -> Calls.at(now, expr)).answer(query);
    if (!matches.stream().allMatch(Match.Found.class::isInstance)) {
      return Optional.empty();
    }
    List<Match.Found> found = matches.stream().map(Match.Found.class::cast).toList();
    return Optional.of(
        new Match.Found(
            rows.project(rows.fields().stream().map(PublishedRollup::castToOwnType).toList()),
            found.size() == 1 && found.get(0).exact(),
            found.stream().flatMap(each -> each.guards().stream()).toList()));
  }

  /** An engine may widen a sum to a type that readers do not expect. */
  private static Expr castToOwnType(Field value) {
    return value.type().isNumber() ? new Call(Builtin.CAST, List.of(value), value.type()) : value;
  }
}
