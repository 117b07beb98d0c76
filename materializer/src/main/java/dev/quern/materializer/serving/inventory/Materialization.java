package dev.quern.materializer.serving.inventory;

import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.view.MetricView;
import dev.quern.state.MaterializationKey;
import org.jspecify.annotations.Nullable;

/** A stored row, and what it means in a view that is being served. Their fingerprints agree. */
public record Materialization(MaterializationRow row, Rollup rollup) {
  public MaterializationKey key() {
    return row.key();
  }

  public String name() {
    return row.key().name();
  }

  public Origin origin() {
    return row.origin();
  }

  public MetricView view() {
    return rollup.view();
  }

  /** Returns null until it is built. */
  public @Nullable Generation generation() {
    return row.generation();
  }
}
