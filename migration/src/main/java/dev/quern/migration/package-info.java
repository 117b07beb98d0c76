/** Helps a team move onto metric views. No query depends on this module. */
@NullMarked
package dev.quern.migration;

import org.jspecify.annotations.NullMarked;
