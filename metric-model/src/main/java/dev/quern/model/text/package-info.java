/** Turns the bytes of a file into text, in the same way for every kind of file. */
@NullMarked
package dev.quern.model.text;

import org.jspecify.annotations.NullMarked;
