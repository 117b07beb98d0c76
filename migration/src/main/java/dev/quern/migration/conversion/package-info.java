/**
 * Turns the queries that build aggregate tables into metric views, rollups and MEASURE() queries.
 */
@NullMarked
package dev.quern.migration.conversion;

import org.jspecify.annotations.NullMarked;
