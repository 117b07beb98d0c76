package dev.quern.model.view;

import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A metric view as its file in {@code views/} or {@code models/} defines it. */
public record ViewDefinition(
    Metadata metadata,
    From from,
    List<DimensionDefinition> dimensions,
    List<MeasureDefinition> measures,
    MaterializationPolicy materialization,
    Overrides overrides,
    AccessDefinition access,
    DefinitionVersion version) {

  /** What the view is called, and how catalogs describe it. */
  public record Metadata(
      String name, @Nullable String comment, @Nullable String owner, List<String> tags) {}

  /** The rows that the view aggregates, and the values that a query reads them with. */
  public record From(
      Source source,
      @Nullable Snippet filter,
      List<JoinDefinition> joins,
      List<ParameterDefinition> parameters) {}

  /** The view's own values for the {@link ViewDefaults}. One that is null follows the project's. */
  public record Overrides(
      @Nullable Duration maxStaleness, @Nullable RefreshMode refresh, @Nullable ZoneId timezone) {}

  public String name() {
    return metadata.name();
  }

  public boolean isModel() {
    return from.source() instanceof Source.Model;
  }

  /** Returns the definition of one dataset of this model, which has the model's settings. */
  public ViewDefinition part(String dataset) {
    return new ViewDefinition(
        new Metadata(name() + "." + dataset, null, metadata.owner(), metadata.tags()),
        new From(new Source.ModelPart(name(), dataset), null, List.of(), List.of()),
        List.of(),
        List.of(),
        materialization,
        overrides,
        access,
        version);
  }

  /** Returns this definition with a version that also changes when one of its base views does. */
  public ViewDefinition builtOn(List<ViewDefinition> bases) {
    List<DefinitionVersion.Base> under =
        bases.stream()
            .map(base -> new DefinitionVersion.Base(base.name(), base.version().id()))
            .toList();
    return new ViewDefinition(
        metadata,
        from,
        dimensions,
        measures,
        materialization,
        overrides,
        access,
        version.on(under));
  }

  /** Returns this definition with another {@code max_staleness}, which bounds what is served. */
  public ViewDefinition boundedBy(Duration maxStaleness) {
    return new ViewDefinition(
        metadata,
        from,
        dimensions,
        measures,
        new MaterializationPolicy(
            materialization.schedule(),
            MaterializationPolicy.Mode.BOUNDED,
            materialization.auto(),
            materialization.declared()),
        new Overrides(maxStaleness, overrides.refresh(), overrides.timezone()),
        access,
        version);
  }
}
