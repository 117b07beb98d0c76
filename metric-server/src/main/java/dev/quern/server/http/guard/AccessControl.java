package dev.quern.server.http.guard;

import dev.quern.server.auth.Authorizer;
import dev.quern.server.auth.PasswordVerifier;
import dev.quern.server.config.AuthConfig;
import org.jspecify.annotations.Nullable;

/**
 * Holds what the HTTP server needs to decide whom to let in.
 *
 * @param auth null if nobody signs in
 * @param isLoopback whether only this machine can connect
 */
public record AccessControl(
    @Nullable AuthConfig auth,
    boolean isLoopback,
    PasswordVerifier passwords,
    Authorizer authorizer) {}
