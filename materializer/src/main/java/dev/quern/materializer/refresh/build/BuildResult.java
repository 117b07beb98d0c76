package dev.quern.materializer.refresh.build;

import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.materializer.serving.inventory.StoredTable;
import java.util.Map;

/**
 * What a strategy made, ready to be published.
 *
 * @param auxiliaryTables the tables that the next refresh needs, by role
 */
record BuildResult(
    RefreshStrategy strategy,
    String reason,
    StoredTable contents,
    Map<String, StoredTable> auxiliaryTables,
    long sourceRowsRead) {}
