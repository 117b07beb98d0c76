/** Who is asking, as policies and the audit log see them. */
@NullMarked
package dev.quern.model.access;

import org.jspecify.annotations.NullMarked;
