/** Finds out how a CSV file is written and which types hold its values exactly. */
@NullMarked
package dev.quern.connector.duckdb.csv;

import org.jspecify.annotations.NullMarked;
