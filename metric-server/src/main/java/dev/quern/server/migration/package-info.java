/** Connects the {@code migration} module to a project's files, settings and served views. */
@NullMarked
package dev.quern.server.migration;

import org.jspecify.annotations.NullMarked;
