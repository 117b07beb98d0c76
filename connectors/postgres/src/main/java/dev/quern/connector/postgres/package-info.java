/** Runs queries and stores rollups on PostgreSQL, in sessions that are transactions. */
@NullMarked
package dev.quern.connector.postgres;

import org.jspecify.annotations.NullMarked;
