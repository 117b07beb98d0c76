/** Translates the syntax tree of a catalog query into DuckDB's SQL. */
@NullMarked
package dev.quern.connector.pgcatalog.translate;

import org.jspecify.annotations.NullMarked;
