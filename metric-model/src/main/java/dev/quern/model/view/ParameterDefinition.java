package dev.quern.model.view;

import org.jspecify.annotations.Nullable;

/** One entry of a view's {@code parameters}. One with no default must be given a value. */
public record ParameterDefinition(Snippet name, Snippet dataType, @Nullable Snippet defaultValue) {}
