/**
 * Computes measures over rows in memory, slowly and as the manual words it. It uses none of Quern's
 * code, so that it cannot share the planner's mistakes.
 */
@NullMarked
package dev.quern.conformance.evaluator;

import org.jspecify.annotations.NullMarked;
