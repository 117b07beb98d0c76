/** Reads an exported query log, and finds what its statements ask of the views. */
@NullMarked
package dev.quern.migration.querylog;

import org.jspecify.annotations.NullMarked;
