/**
 * Reads the SQL that a warehouse's users wrote over raw tables, with the meaning that it has there.
 */
@NullMarked
package dev.quern.migration.imports;

import org.jspecify.annotations.NullMarked;
