package dev.quern.materializer.advisor;

import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.rewriter.rollup.RollupSpec;
import dev.quern.warehouse.TableSize;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A rollup that exists or could be built, with its price.
 *
 * @param serves indexes into its view's workload
 * @param size the bytes are those of all the tables that it keeps
 * @param existing null if it is yet to be built
 */
record RollupCandidate(
    RollupSpec spec,
    BitSet serves,
    TableSize size,
    double refreshPerDay,
    @Nullable Materialization existing) {}
