/** Adapts Trino's JDBC driver: its settings, values and errors. */
@NullMarked
package dev.quern.connector.trino.driver;

import org.jspecify.annotations.NullMarked;
