/** Predicts what edited views would change, rebuild and break, before they are served. */
@NullMarked
package dev.quern.migration.impact;

import org.jspecify.annotations.NullMarked;
