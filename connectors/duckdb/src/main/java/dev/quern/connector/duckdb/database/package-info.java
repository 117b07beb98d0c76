/** Starts DuckDB, lends its connections, runs statements on them and translates their errors. */
@NullMarked
package dev.quern.connector.duckdb.database;

import org.jspecify.annotations.NullMarked;
