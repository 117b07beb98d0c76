package dev.quern.model.table;

/**
 * The result type of a call of an engine's own scalar function.
 *
 * @param deterministic false if the result depends on chance, the clock or the session
 */
public record EngineFunction(DataType result, boolean deterministic) {}
