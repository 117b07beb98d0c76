/** Writes Trino's SQL. */
@NullMarked
package dev.quern.connector.trino.dialect;

import org.jspecify.annotations.NullMarked;
