/**
 * Tables made of Parquet, CSV and JSON files: finding them, their columns, their versions and their
 * SQL.
 */
@NullMarked
package dev.quern.warehouse.files;

import org.jspecify.annotations.NullMarked;
