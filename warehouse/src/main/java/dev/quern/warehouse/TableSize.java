package dev.quern.warehouse;

/** The size of a table, which is an estimate where the engine does not know it. */
public record TableSize(long rows, long bytes) {}
