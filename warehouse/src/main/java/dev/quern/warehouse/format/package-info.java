/**
 * The interface between table formats and an engine that reads files itself. A table format knows
 * which files make up a table at each version, and the engine knows how to read them.
 */
@NullMarked
package dev.quern.warehouse.format;

import org.jspecify.annotations.NullMarked;
