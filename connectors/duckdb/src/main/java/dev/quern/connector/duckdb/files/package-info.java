/**
 * Reads the Parquet, CSV and JSON files that a table format lists: finds their columns, and writes
 * the SQL that scans them.
 */
@NullMarked
package dev.quern.connector.duckdb.files;

import org.jspecify.annotations.NullMarked;
