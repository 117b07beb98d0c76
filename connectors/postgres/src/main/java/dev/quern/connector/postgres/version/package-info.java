/** Gives PostgreSQL's tables versions, and reads their captured changes. */
@NullMarked
package dev.quern.connector.postgres.version;

import org.jspecify.annotations.NullMarked;
