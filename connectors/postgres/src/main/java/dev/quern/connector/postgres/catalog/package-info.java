/** Looks up tables, columns and functions in PostgreSQL's catalog. */
@NullMarked
package dev.quern.connector.postgres.catalog;

import org.jspecify.annotations.NullMarked;
