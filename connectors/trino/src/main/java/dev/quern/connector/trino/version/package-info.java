/** Gives Iceberg tables and the views over them versions, and reads their changes. */
@NullMarked
package dev.quern.connector.trino.version;

import org.jspecify.annotations.NullMarked;
