/**
 * The filters that every request passes: load, origin, sign-in, roles, relaying to the leader, and
 * audit.
 */
@NullMarked
package dev.quern.server.http.guard;

import org.jspecify.annotations.NullMarked;
