package dev.quern.materializer.refresh.build;

import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.materializer.serving.inventory.StoredTable;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.incremental.IncrementalMaintenance;
import dev.quern.rewriter.incremental.Provenance;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.warehouse.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Computes a materialization from its sources, along with what later refreshes will need. */
record FullBuild(BuildContext context, IncrementalMaintenance upkeep, Provenance provenance) {
  /** {@code unchanged} tells whether a join's copy among the {@code earlier} tables still holds. */
  BuildResult run(String reason, Map<String, StoredTable> earlier, Predicate<Join> unchanged) {
    AuxiliaryTables auxiliaryTables = new AuxiliaryTables(context, upkeep, provenance, Map.of());
    boolean traceable = provenance.obstacle().isEmpty();
    if (traceable) {
      // The copies are taken first. If a source cannot be pinned and changes meanwhile, the next
      // refresh then sees the change.
      AuxiliaryTables old = new AuxiliaryTables(context, upkeep, provenance, earlier);
      provenance.joins().stream()
          .filter(auxiliaryTables::needsCopy)
          .forEach(
              join -> {
                if (unchanged.test(join) && old.copyOf(join).isPresent()) {
                  auxiliaryTables.keepCopy(join, old);
                } else {
                  auxiliaryTables.copy(join);
                }
              });
      if (context.fact().feed() == Snapshot.Feed.NONE && context.fact().isVersioned()) {
        auxiliaryTables.takeFingerprints();
      }
    }
    StoredTable contents =
        traceable && context.fact().feed() == Snapshot.Feed.PARTS
            ? throughLedger(auxiliaryTables)
            : context.write(context.rollup.clustered(context.rollup.build()));
    Reconciliation.withSource(context, contents);
    return new BuildResult(
        RefreshStrategy.FULL,
        reason,
        contents,
        auxiliaryTables.tables(),
        context.fact().size().rows());
  }

  private StoredTable throughLedger(AuxiliaryTables auxiliaryTables) {
    ViewSource byPart =
        context
            .rollup
            .view()
            .dataset()
            .source()
            .over(context.fact().relationByPart(), List.of(Snapshot.PART));
    StoredTable ledger = context.write(upkeep.added(byPart, Snapshot.PART));
    Relation rows =
        upkeep.merges()
            ? upkeep.sum(upkeep.storedContributions(context.qualify(ledger)))
            : context.rollup.build();
    StoredTable contents = context.write(context.rollup.clustered(rows));
    if (AuxiliaryTables.keepsLedger(ledger.size().rows(), contents.size().rows())) {
      auxiliaryTables.addToLedger(ledger);
    }
    return contents;
  }
}
