/** Defines the errors that requests fail with, and the faults found in project files. */
@NullMarked
package dev.quern.model.error;

import org.jspecify.annotations.NullMarked;
