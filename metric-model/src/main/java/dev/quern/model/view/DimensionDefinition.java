package dev.quern.model.view;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dimension. One with no name is a wildcard, or is named after the column that it reads. */
public record DimensionDefinition(
    @Nullable Snippet name, Snippet expr, Description description, List<String> roles) {}
