/** Chooses, builds and retires automatic rollups. {@link AdvisorService} is the entry point. */
@NullMarked
package dev.quern.materializer.advisor;

import org.jspecify.annotations.NullMarked;
