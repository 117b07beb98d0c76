/** PostgreSQL as the engine: sessions that are transactions, and versions of its tables. */
@NullMarked
package dev.quern.connector.postgres;

import org.jspecify.annotations.NullMarked;
