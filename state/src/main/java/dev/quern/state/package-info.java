/** The state database, in SQLite or PostgreSQL, and the lease that elects a leader. */
@NullMarked
package dev.quern.state;

import org.jspecify.annotations.NullMarked;
