/** Gives tests a place of their own on a real engine. */
@NullMarked
package dev.quern.testing;

import org.jspecify.annotations.NullMarked;
