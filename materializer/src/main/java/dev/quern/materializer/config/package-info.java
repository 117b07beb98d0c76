/** The settings of refreshes, the advisor, the audit log and the state database. */
@NullMarked
package dev.quern.materializer.config;

import org.jspecify.annotations.NullMarked;
