/** The system catalog through which tools discover views, as a connector must provide it. */
@NullMarked
package dev.quern.bi.catalog;

import org.jspecify.annotations.NullMarked;
