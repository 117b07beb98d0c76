/** The relations that bring a stored rollup up to date without reading its whole source. */
@NullMarked
package dev.quern.rewriter.incremental;

import org.jspecify.annotations.NullMarked;
