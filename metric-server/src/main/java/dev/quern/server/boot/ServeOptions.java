package dev.quern.server.boot;

import java.nio.file.Path;

/**
 * Says which project folder to serve, and where.
 *
 * @param allowsAnonymous whether a project without sign-in may be served beyond this machine
 */
public record ServeOptions(
    Path dir, String host, int httpPort, int pgPort, boolean allowsAnonymous, LogOptions log) {}
