/** Runs DuckDB in this process, as the warehouse over a data folder and as the local tier. */
@NullMarked
package dev.quern.connector.duckdb;

import org.jspecify.annotations.NullMarked;
