/** Quotes SQL, and reads JDBC results as portable values, for all connectors. */
@NullMarked
package dev.quern.warehouse.jdbc;

import org.jspecify.annotations.NullMarked;
