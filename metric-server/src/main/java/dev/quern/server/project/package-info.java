/** Compiles the project, and reloads it when its files or tables change. */
@NullMarked
package dev.quern.server.project;

import org.jspecify.annotations.NullMarked;
