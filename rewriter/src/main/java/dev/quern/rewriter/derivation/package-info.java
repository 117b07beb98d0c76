/** Decides which expressions follow from others, and rewrites them in terms of those. */
@NullMarked
package dev.quern.rewriter.derivation;

import org.jspecify.annotations.NullMarked;
