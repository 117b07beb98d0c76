/** Compares a view, or a query of one, with a table that should hold the same rows. */
@NullMarked
package dev.quern.migration.comparison;

import org.jspecify.annotations.NullMarked;
