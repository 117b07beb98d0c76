/** Writes DuckDB's SQL, and maps its types to the portable ones. */
@NullMarked
package dev.quern.connector.duckdb.dialect;

import org.jspecify.annotations.NullMarked;
