/** Types operators and functions, and builds expressions in their one canonical form. */
@NullMarked
package dev.quern.rewriter.function;

import org.jspecify.annotations.NullMarked;
