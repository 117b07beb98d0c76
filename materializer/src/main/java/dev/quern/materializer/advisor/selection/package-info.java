/** Picks the best set of rollups within a budget, as a pure function of numbers. */
@NullMarked
package dev.quern.materializer.advisor.selection;

import org.jspecify.annotations.NullMarked;
