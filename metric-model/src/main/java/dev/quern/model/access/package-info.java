/** Describes who makes a request, for policies and the audit log. */
@NullMarked
package dev.quern.model.access;

import org.jspecify.annotations.NullMarked;
