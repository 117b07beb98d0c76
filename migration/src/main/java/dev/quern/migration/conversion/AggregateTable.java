package dev.quern.migration.conversion;

import dev.quern.model.error.Location;
import dev.quern.model.table.TableName;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate table, and the query that builds it.
 *
 * @param name is unique among the tables being converted, and is safe as a file's name
 * @param target null for a bare SELECT
 */
record AggregateTable(String name, @Nullable TableName target, Location location, StarQuery star) {}
