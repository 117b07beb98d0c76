/** Routing a statement to sources or materializations that are fresh enough. */
@NullMarked
package dev.quern.materializer.serving;

import org.jspecify.annotations.NullMarked;
