/** Reports refusals, actions and rejected edits to the audit log. */
@NullMarked
package dev.quern.server.audit;

import org.jspecify.annotations.NullMarked;
