/** What is known of each source table's version, and since when. */
@NullMarked
package dev.quern.materializer.serving.freshness;

import org.jspecify.annotations.NullMarked;
