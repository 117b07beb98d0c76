package dev.quern.model.view;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A measure; {@code window} is empty unless it is a window measure. A wildcard has no name. */
public record MeasureDefinition(
    @Nullable Snippet name,
    Snippet expr,
    Description description,
    List<WindowDefinition> window,
    List<String> roles) {}
