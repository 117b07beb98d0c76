/** Reads JSON Lines in full, to find each key's type and whatever leaves it in doubt. */
@NullMarked
package dev.quern.connector.duckdb.json;

import org.jspecify.annotations.NullMarked;
