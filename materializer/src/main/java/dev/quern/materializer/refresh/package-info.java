/**
 * Brings materializations up to date, on request or when due. {@link RefreshService} is the entry
 * point.
 */
@NullMarked
package dev.quern.materializer.refresh;

import org.jspecify.annotations.NullMarked;
