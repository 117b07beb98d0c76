/** Gives remote connectors their pools, time limits, cancellation, query tags and errors. */
@NullMarked
package dev.quern.warehouse.remote;

import org.jspecify.annotations.NullMarked;
