/** Reads YAML, and metric views from it, collecting every fault with its file and line. */
@NullMarked
package dev.quern.model.yaml;

import org.jspecify.annotations.NullMarked;
