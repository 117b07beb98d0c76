/** What queries and upkeep cost, and what was saved, by view, measure and materialization. */
@NullMarked
package dev.quern.history.usage;

import org.jspecify.annotations.NullMarked;
