/** Defines what Quern needs of an engine. Start at {@link dev.quern.warehouse.Connector}. */
@NullMarked
package dev.quern.warehouse;

import org.jspecify.annotations.NullMarked;
