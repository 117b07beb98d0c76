package dev.quern.history.auditlog;

import dev.quern.model.view.DefinitionVersion;
import java.time.Instant;

/** A version of a view's definition. If it came back after another, the times span both periods. */
public record ServedVersion(
    DefinitionVersion version, Instant firstServed, Instant lastServed, boolean isServing) {}
