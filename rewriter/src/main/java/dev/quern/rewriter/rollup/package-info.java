/** Says what a materialization stores, how it is built, and how answers are read from it. */
@NullMarked
package dev.quern.rewriter.rollup;

import org.jspecify.annotations.NullMarked;
