/** The embedded engine: DuckDB in the server's process, over a project's data folder. */
@NullMarked
package dev.quern.connector.duckdb;

import org.jspecify.annotations.NullMarked;
