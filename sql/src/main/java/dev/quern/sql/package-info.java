/**
 * The one SQL front end. {@link dev.quern.sql.SqlText} lexes, splits and parses text, and the parse
 * tree of {@code SqlParser.g4} is the syntax tree that all other modules walk.
 */
@NullMarked
package dev.quern.sql;

import org.jspecify.annotations.NullMarked;
