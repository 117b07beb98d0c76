/** Keeps the final values of declared rollups where other programs can read them. */
@NullMarked
package dev.quern.materializer.refresh.publish;

import org.jspecify.annotations.NullMarked;
