package dev.quern.model.view;

import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One file of {@code views/}. Settings that are null follow the project's. */
public record ViewDefinition(
    String name,
    @Nullable String comment,
    Snippet source,
    @Nullable Snippet filter,
    List<JoinDefinition> joins,
    List<DimensionDefinition> dimensions,
    List<MeasureDefinition> measures,
    MaterializationPolicy materialization,
    @Nullable Duration maxStaleness,
    @Nullable RefreshMode refresh,
    @Nullable ZoneId timezone,
    @Nullable String owner,
    List<String> tags,
    AccessDefinition access,
    DefinitionVersion version) {

  /** Returns this definition with a version that also changes when its base view does. */
  public ViewDefinition builtOn(ViewDefinition base) {
    return new ViewDefinition(
        name,
        comment,
        source,
        filter,
        joins,
        dimensions,
        measures,
        materialization,
        maxStaleness,
        refresh,
        timezone,
        owner,
        tags,
        access,
        version.on(new DefinitionVersion.Base(base.name(), base.version().id())));
  }
}
