/** Running join checks and background statements on the engine. */
@NullMarked
package dev.quern.materializer.serving.execution;

import org.jspecify.annotations.NullMarked;
