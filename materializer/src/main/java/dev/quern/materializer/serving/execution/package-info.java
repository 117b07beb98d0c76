/**
 * How work on the engine is stopped: a deadline for a query, and a pause or shutdown for background
 * work.
 */
@NullMarked
package dev.quern.materializer.serving.execution;

import org.jspecify.annotations.NullMarked;
