/** Serves the system catalog to both protocols, through admission and the audit trail. */
@NullMarked
package dev.quern.server.catalog;

import org.jspecify.annotations.NullMarked;
