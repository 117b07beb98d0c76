/** Reads a project folder: {@code quern.yaml} and the files of its views. */
@NullMarked
package dev.quern.server.config;

import org.jspecify.annotations.NullMarked;
