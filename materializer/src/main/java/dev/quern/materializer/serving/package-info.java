/**
 * Routes a statement to materializations that are fresh enough, or to its sources. {@link
 * ServingService} is the entry point.
 */
@NullMarked
package dev.quern.materializer.serving;

import org.jspecify.annotations.NullMarked;
