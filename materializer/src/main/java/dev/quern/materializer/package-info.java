/**
 * Wires serving, refresh and the advisor together, and runs their background work and the leader
 * election. Refresh publishes to serving, and the advisor builds through refresh.
 */
@NullMarked
package dev.quern.materializer;

import org.jspecify.annotations.NullMarked;
