package dev.quern.rewriter.incremental;

import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.rollup.Match;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.rollup.RollupSpec;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.ViewSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A rollup with a change to its source laid over it, for a query to read without a refresh. Only
 * the components that come out exactly right are offered, so a query that needs others finds no
 * match.
 *
 * @param kept supplies rows with the rollup's columns, then a sign
 * @param retracts whether any of the rows to merge are negative
 */
public record PatchedRollup(
    Rollup rollup,
    Supplier<Relation> kept,
    boolean retracts,
    List<ViewSource> added,
    List<ViewSource> removed) {

  /** Returns whether each row of the changed table contributes independently of the others. */
  public static boolean fits(Rollup rollup, TableName changed) {
    var provenance = new Provenance(rollup);
    return rollup.spec().isAggregated()
        && provenance.obstacle().isEmpty()
        && rollup.view().dataset().source().tables().keySet().equals(Set.of(changed))
        && provenance.joins().stream()
            .noneMatch(join -> join.source().tables().containsKey(changed));
  }

  /** Patches the stored rows with source rows that were added and removed. */
  public static PatchedRollup ofStored(
      Rollup rollup, String qualifiedTable, List<ViewSource> added, List<ViewSource> removed) {
    Supplier<Relation> stored = () -> BagAlgebra.signed(rollup.stored(qualifiedTable), 1);
    return new PatchedRollup(rollup, stored, !removed.isEmpty(), added, removed);
  }

  /**
   * Patches the contributions of the remaining parts with added rows. The rollup must merge.
   *
   * @param findsRow runs a search of the ledger
   */
  public static PatchedRollup ofLedger(
      Rollup rollup,
      List<String> qualifiedSegments,
      Set<Long> lostParts,
      List<ViewSource> added,
      Predicate<Relation> findsRow) {
    var maintenance = new IncrementalMaintenance(rollup);
    Supplier<Relation> remaining =
        () ->
            maintenance.without(
                BagAlgebra.union(
                    qualifiedSegments.stream().map(maintenance::storedContributions).toList()),
                lostParts);
    // A change to a joined table leaves retractions, and with them extremes that are gone.
    Relation rows = remaining.get();
    Expr isRetraction = Calls.isNegative(rows.field(rollup.spec().columns().size()));
    boolean retracts = findsRow.test(rows.filter(isRetraction).anyRow());
    return new PatchedRollup(rollup, remaining, retracts, added, List.of());
  }

  /** Returns the answer, if the patched rollup gives one. Its guards read the change too. */
  public Optional<Match.Found> read(MetricQuery query) {
    Predicate<Aggregate> isExact = retracts ? Retraction::subtracts : Aggregate::merges;
    RollupSpec spec =
        RollupSpec.of(
            rollup.spec().grain(), rollup.spec().components().stream().filter(isExact).toList());
    return Rollup.of(rollup.view(), spec).flatMap(narrow -> read(query, narrow));
  }

  private Optional<Match.Found> read(MetricQuery query, Rollup narrow) {
    if (!(narrow.read(query, () -> merged(narrow)) instanceof Match.Found found)) {
      return Optional.empty();
    }
    List<Relation> guards = new ArrayList<>(found.guards());
    if (retracts
        && narrow.spec().components().stream()
            .anyMatch(component -> component.function() == AggregateFunction.SUM)) {
      // A sum that has become zero may have become NULL.
      guards.add(new Retraction(narrow.spec(), signed(narrow)).needingRepair().anyRow());
    }
    return Optional.of(new Match.Found(found.relation(), false, guards));
  }

  private Relation merged(Rollup narrow) {
    Relation rows = signed(narrow);
    return retracts
        ? narrow.merge(new Retraction(narrow.spec(), rows).netted())
        : new IncrementalMaintenance(narrow).sum(rows);
  }

  private Relation signed(Rollup narrow) {
    var maintenance = new IncrementalMaintenance(narrow);
    List<Relation> all = new ArrayList<>(List.of(narrowed(kept.get(), rollup, narrow)));
    added.forEach(rows -> all.add(narrowed(maintenance.added(rows, null), narrow, narrow)));
    removed.forEach(
        rows -> all.add(narrowed(maintenance.removed(rows, Map.of(), null), narrow, narrow)));
    return BagAlgebra.union(all);
  }

  /** Projects signed rows of one rollup to the columns of another, and keeps the sign. */
  private static Relation narrowed(Relation rows, Rollup from, Rollup to) {
    List<? extends Expr> had = from.spec().columns();
    List<Expr> columns = new ArrayList<>();
    to.spec().columns().forEach(column -> columns.add(rows.field(had.indexOf(column))));
    columns.add(rows.field(had.size()));
    return rows.project(columns);
  }
}
