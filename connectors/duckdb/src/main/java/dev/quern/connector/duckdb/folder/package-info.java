/** Finds where a table is in a project's data folder, and tells a file's type from its name. */
@NullMarked
package dev.quern.connector.duckdb.folder;

import org.jspecify.annotations.NullMarked;
