/** Trino, with versions and materializations on Iceberg. */
@NullMarked
package dev.quern.connector.trino;

import org.jspecify.annotations.NullMarked;
