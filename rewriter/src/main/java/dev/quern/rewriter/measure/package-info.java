/**
 * Splits a query whose measures need several aggregations into metric queries that are routed
 * apart.
 */
@NullMarked
package dev.quern.rewriter.measure;

import org.jspecify.annotations.NullMarked;
