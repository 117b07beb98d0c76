/** Holds and reads the {@code warehouse} and {@code tables} settings. */
@NullMarked
package dev.quern.warehouse.config;

import org.jspecify.annotations.NullMarked;
