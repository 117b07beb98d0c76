/**
 * The table format of plain files, which have no log. It lists them, refuses a write that is half
 * done, and compares two listings. It writes no SQL.
 */
@NullMarked
package dev.quern.connector.duckdb.plain;

import org.jspecify.annotations.NullMarked;
