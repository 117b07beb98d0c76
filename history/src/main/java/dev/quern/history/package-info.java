/** The record of queries, and the demand and usage drawn from it. */
@NullMarked
package dev.quern.history;

import org.jspecify.annotations.NullMarked;
