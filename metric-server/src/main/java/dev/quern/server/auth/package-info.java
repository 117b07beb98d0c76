/** Authenticates clients, and decides which viewers and roles an account may use. */
@NullMarked
package dev.quern.server.auth;

import org.jspecify.annotations.NullMarked;
