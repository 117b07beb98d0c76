/** What a refresh was asked to do, what it did, and what it cost. */
@NullMarked
package dev.quern.materializer.refresh.runs;

import org.jspecify.annotations.NullMarked;
