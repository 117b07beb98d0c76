/** Runs translated catalog queries in a DuckDB that can reach nothing outside itself. */
@NullMarked
package dev.quern.connector.pgcatalog.sandbox;

import org.jspecify.annotations.NullMarked;
