/**
 * Reads the tokens of SQL that may not parse, such as the statements in a query log. They may be in
 * any dialect, be cut short, or have placeholders where the grammar needs constants. Prefer the
 * syntax tree wherever there is one.
 */
@NullMarked
package dev.quern.sql.scan;

import org.jspecify.annotations.NullMarked;
