/** Writes PostgreSQL's SQL. */
@NullMarked
package dev.quern.connector.postgres.dialect;

import org.jspecify.annotations.NullMarked;
