package dev.quern.materializer.refresh.build;

import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.materializer.serving.inventory.StoredTable;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.incremental.IncrementalMaintenance;
import dev.quern.rewriter.incremental.Provenance;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.Source;
import dev.quern.warehouse.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Computes a materialization from its sources, along with what later refreshes will need. */
record FullBuild(BuildContext bench, IncrementalMaintenance upkeep, Provenance provenance) {
  /**
   * {@code unchanged} says of a join whether its copy among the {@code earlier} aids still holds.
   */
  BuildResult run(String reason, Map<String, StoredTable> earlier, Predicate<Join> unchanged) {
    AuxiliaryTables aids = new AuxiliaryTables(bench, upkeep, provenance, Map.of());
    boolean traceable = provenance.obstacle().isEmpty();
    if (traceable) {
      // Taken first: where a source cannot be pinned, a change meanwhile is then seen next time.
      AuxiliaryTables old = new AuxiliaryTables(bench, upkeep, provenance, earlier);
      provenance.joins().stream()
          .filter(aids::needsCopy)
          .forEach(
              join -> {
                if (unchanged.test(join) && old.copyOf(join).isPresent()) {
                  aids.keepCopy(join, old);
                } else {
                  aids.copy(join);
                }
              });
      if (bench.fact().feed() == Snapshot.Feed.NONE && bench.fact().isVersioned()) {
        aids.takeFingerprints();
      }
    }
    StoredTable contents =
        traceable && bench.fact().feed() == Snapshot.Feed.PARTS
            ? throughLedger(aids)
            : bench.write(bench.rollup.clustered(bench.rollup.build()));
    Reconciliation.withSource(bench, contents);
    return new BuildResult(
        RefreshStrategy.FULL, reason, contents, aids.tables(), bench.fact().size().rows());
  }

  private StoredTable throughLedger(AuxiliaryTables aids) {
    Source byPart =
        bench
            .rollup
            .view()
            .dataset()
            .source()
            .over(bench.fact().relationByPart(), List.of(Snapshot.PART));
    StoredTable ledger = bench.write(upkeep.added(byPart, Snapshot.PART));
    Relation rows =
        upkeep.merges()
            ? upkeep.sum(upkeep.storedContributions(bench.qualify(ledger)))
            : bench.rollup.build();
    StoredTable contents = bench.write(bench.rollup.clustered(rows));
    if (AuxiliaryTables.keepsLedger(ledger.size().rows(), contents.size().rows())) {
      aids.addToLedger(ledger);
    }
    return contents;
  }
}
