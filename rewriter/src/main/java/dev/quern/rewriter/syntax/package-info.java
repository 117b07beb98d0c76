/**
 * Turns the syntax tree of the {@code sql} module into Calcite's, and binds its calls to the
 * algebra.
 */
@NullMarked
package dev.quern.rewriter.syntax;

import org.jspecify.annotations.NullMarked;
