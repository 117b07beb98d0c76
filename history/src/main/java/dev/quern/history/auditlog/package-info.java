/** The audit log, and the versions of definitions to which it refers. */
@NullMarked
package dev.quern.history.auditlog;

import org.jspecify.annotations.NullMarked;
