/** Estimates the sizes of rollups from a sample of their source. */
@NullMarked
package dev.quern.materializer.advisor.sizing;

import org.jspecify.annotations.NullMarked;
