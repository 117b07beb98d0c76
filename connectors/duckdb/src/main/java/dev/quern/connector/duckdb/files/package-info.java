/**
 * Tables made of Parquet, CSV and JSON files: finding them, their columns, their versions and their
 * SQL.
 */
@NullMarked
package dev.quern.connector.duckdb.files;

import org.jspecify.annotations.NullMarked;
