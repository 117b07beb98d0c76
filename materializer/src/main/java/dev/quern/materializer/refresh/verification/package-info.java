/** Compares what materializations hold with their sources. */
@NullMarked
package dev.quern.materializer.refresh.verification;

import org.jspecify.annotations.NullMarked;
