/** Copies of small, hot materializations in the memory of the server. */
@NullMarked
package dev.quern.materializer.serving.tier;

import org.jspecify.annotations.NullMarked;
