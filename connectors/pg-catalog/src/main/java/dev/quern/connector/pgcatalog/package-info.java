/** Answers queries on PostgreSQL's system catalog in an embedded DuckDB. */
@NullMarked
package dev.quern.connector.pgcatalog;

import org.jspecify.annotations.NullMarked;
