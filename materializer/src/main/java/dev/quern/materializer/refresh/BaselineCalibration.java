package dev.quern.materializer.refresh;

import dev.quern.history.usage.BaselineCosts;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.materializer.serving.freshness.SourceMonitor;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.model.error.QuernException;

/** Feeds the baseline costs with what refreshes find out, so that they need ask no source. */
record BaselineCalibration(BaselineCosts costs, Inventory inventory, SourceMonitor sources) {
  private static final System.Logger LOG = System.getLogger(BaselineCalibration.class.getName());

  void refreshed(RefreshRun run) {
    if (run.failure() != null || run.strategy() == RefreshStrategy.NONE) {
      return;
    }
    if (run.strategy() != RefreshStrategy.FULL) {
      followSize(run.view());
    } else if (run.sourceRowsRead() > 0) {
      costs.sized(run.view(), run.sourceRowsRead());
      costs.built(run.view(), run.duration());
    }
  }

  /**
   * Records the source's size. The refresh has measured this snapshot already, unless a query has
   * just seen a newer one.
   */
  private void followSize(String view) {
    try {
      inventory
          .views()
          .star(view)
          .flatMap(found -> sources.latest(found.factTable()))
          .ifPresent(seen -> costs.sized(view, seen.snapshot().size().rows()));
    } catch (QuernException unreadable) {
      LOG.log(System.Logger.Level.DEBUG, "Keeping the last size of a source", unreadable);
    }
  }
}
