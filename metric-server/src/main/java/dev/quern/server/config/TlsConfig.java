package dev.quern.server.config;

/** PEM files, by paths that are absolute or relative to the project folder. */
public record TlsConfig(String certificate, String key) {}
