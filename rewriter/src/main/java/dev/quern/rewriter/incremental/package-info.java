/** Builds the relations that update a stored rollup without reading its whole source. */
@NullMarked
package dev.quern.rewriter.incremental;

import org.jspecify.annotations.NullMarked;
