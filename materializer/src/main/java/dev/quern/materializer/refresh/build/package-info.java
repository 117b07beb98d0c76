/** Builds one generation of a materialization, in full or incrementally. */
@NullMarked
package dev.quern.materializer.refresh.build;

import org.jspecify.annotations.NullMarked;
