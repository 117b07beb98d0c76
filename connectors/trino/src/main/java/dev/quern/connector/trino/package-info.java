/** Runs queries on Trino, and stores rollups in Iceberg through it. */
@NullMarked
package dev.quern.connector.trino;

import org.jspecify.annotations.NullMarked;
