/** The materializations that exist now, and the lifetime of their tables. */
@NullMarked
package dev.quern.materializer.serving.inventory;

import org.jspecify.annotations.NullMarked;
