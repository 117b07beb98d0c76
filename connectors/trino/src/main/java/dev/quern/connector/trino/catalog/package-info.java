/** Resolves table names, and looks up columns, functions and statistics on Trino. */
@NullMarked
package dev.quern.connector.trino.catalog;

import org.jspecify.annotations.NullMarked;
