package dev.quern.rewriter.rollup;

import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.derivation.Derivation;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The contents of a materialization, as expressions over source columns in a canonical order. It
 * names no dimension or measure, so a renamed one keeps its rollup and a changed one loses it.
 *
 * @param components none if it holds source rows; otherwise always the row count too
 */
public record RollupSpec(List<Expr> grain, List<Aggregate> components) {
  /** Returns the canonical spec, which is equal to any other of the same expressions. */
  public static RollupSpec of(List<Expr> grain, List<Aggregate> components) {
    return new RollupSpec(canonical(grain), canonical(components));
  }

  /** Returns a spec for rows that are never stored, so its expressions may be of any kind. */
  static RollupSpec unordered(List<Expr> grain, List<Aggregate> components) {
    return new RollupSpec(
        grain.stream().distinct().toList(), components.stream().distinct().toList());
  }

  private static <T extends Expr> List<T> canonical(List<T> exprs) {
    Map<String, T> ordered = new TreeMap<>();
    exprs.forEach(expr -> ordered.put(SpecCodec.encode(expr), expr));
    return List.copyOf(ordered.values());
  }

  /** Returns the query's shape: the smallest rollup that serves it for any filter values. */
  public static Optional<RollupSpec> serving(MetricQuery query) {
    return SpecBuilder.shapeOf(query);
  }

  /** Returns the expressions without those that the others determine. */
  static List<Expr> minimalCover(List<Expr> exprs) {
    List<Expr> kept = new ArrayList<>(canonical(exprs));
    for (Expr candidate : List.copyOf(kept)) {
      kept.remove(candidate);
      if (!Derivation.determines(kept, List.of(candidate))) {
        kept.add(candidate);
      }
    }
    return kept;
  }

  /** Returns the spec with the columns of both. */
  public RollupSpec plus(RollupSpec other) {
    return of(MoreLists.concat(grain, other.grain), MoreLists.concat(components, other.components));
  }

  public boolean isAggregated() {
    return !components.isEmpty();
  }

  /** Returns whether it is aggregated, and every component can be merged across groups. */
  public boolean merges() {
    return isAggregated() && components.stream().allMatch(Aggregate::merges);
  }

  public boolean determines(Expr value) {
    return Derivation.determines(grain, List.of(value));
  }

  /** Returns a larger, mergeable spec that serves the same, or empty if it has a percentile. */
  public Optional<RollupSpec> withDistinctKeysInGrain() {
    List<Expr> keys = new ArrayList<>(grain);
    components.stream().filter(Aggregate::distinct).forEach(each -> keys.addAll(each.children()));
    List<Aggregate> rest = components.stream().filter(each -> !each.distinct()).toList();
    return Optional.of(of(minimalCover(keys), rest)).filter(RollupSpec::merges);
  }

  /** Returns the stored columns, in order. */
  public List<Expr> columns() {
    return MoreLists.concat(grain, components);
  }

  /** Rewrites expressions that the grain determines over the fields that hold the columns. */
  public List<Expr> derive(List<Expr> exprs, List<Field> stored) {
    Map<Expr, Field> fields = new LinkedHashMap<>();
    grain.forEach(expr -> fields.put(expr, stored.get(fields.size())));
    return new Derivation(fields).deriveAll(exprs).orElseThrow();
  }

  /** Returns the query whose answer it stores. */
  public MetricQuery asQuery(MetricView view) {
    return askedOf(view.allRows());
  }

  MetricQuery askedOf(MetricQuery rows) {
    return isAggregated() ? rows.grouping(grain, components) : rows.listing(grain);
  }
}
