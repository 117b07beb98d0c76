package dev.quern.model.yaml;

import dev.quern.model.error.Fault;
import dev.quern.model.view.DefinitionVersion;
import dev.quern.model.view.RefreshMode;
import dev.quern.model.view.Snippet;
import dev.quern.model.view.ViewDefaults;
import dev.quern.model.view.ViewDefinition;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Reads one metric view. SQL stays text: names and types in it are the compiler's to check. */
public final class ViewReader {
  private static final AllowedKeys VIEW =
      AllowedKeys.of(
              "a metric view",
              "source",
              "version",
              "comment",
              "filter",
              "joins",
              "dimensions",
              "fields",
              "measures",
              "materialization",
              "max_staleness",
              "refresh",
              "timezone",
              "owner",
              "tags",
              "access")
          .refusing("parameters");

  private ViewReader() {}

  /** A view's faults, and as much of its definition as could be read if it has a source. */
  public record Result(Optional<ViewDefinition> definition, List<Fault> faults) {}

  /** Reads {@code text} as the view {@code name}, placing snippets and faults in {@code file}. */
  public static Result read(String name, String file, String text) {
    FileFaults faults = new FileFaults(file);
    Optional<ViewDefinition> definition = read(name, text, YamlLimits.DEFAULT, faults);
    return new Result(definition, faults.all());
  }

  public static Optional<ViewDefinition> read(
      String name, String text, YamlLimits limits, FileFaults faults) {
    return YamlParser.parse(text, limits, faults)
        .flatMap(
            tree ->
                new YamlValue("a metric view", tree, UnaryOperator.identity(), faults).block(VIEW))
        .flatMap(view -> definition(name, view, text));
  }

  private static Optional<ViewDefinition> definition(String name, YamlMapping view, String text) {
    String version = view.text("version").orElse("1.1");
    if (!List.of("0.1", "1.0", "1.1").contains(version)) {
      view.faultAt(
          "version",
          "version " + FileFaults.quote(version) + " is not supported; use 1.1, 1.0 or 0.1");
    }
    view.requireAny("at least one dimension or measure", "dimensions", "fields", "measures");
    Optional<Snippet> source = view.require("source").flatMap(YamlValue::sql);
    ColumnReader columns = new ColumnReader();
    // It is built even without a source, since reading the other keys finds their faults.
    ViewDefinition definition =
        new ViewDefinition(
            new ViewDefinition.Metadata(
                name,
                view.text("comment").orElse(null),
                view.text("owner").orElse(null),
                view.texts("tags")),
            new ViewDefinition.From(
                source.orElseGet(view::unreadable),
                view.get("filter").flatMap(YamlValue::sql).orElse(null),
                JoinReader.joinsOf(view)),
            view.get("dimensions", "fields").map(columns::dimensions).orElse(List.of()),
            view.get("measures").map(columns::measures).orElse(List.of()),
            MaterializationReader.policyOf(view),
            new ViewDefinition.Overrides(
                view.get("max_staleness", Durations::parse).orElse(null),
                view.choice("refresh", RefreshMode.class).orElse(null),
                view.get("timezone", Scalars::zone).orElse(null)),
            AccessReader.of(view),
            DefinitionVersion.of(text));
    return source.isPresent() ? Optional.of(definition) : Optional.empty();
  }

  /** Reads the keys of a view that a project's settings may state for all views. */
  public static ViewDefaults defaults(YamlMapping settings) {
    ViewDefaults defaults = ViewDefaults.DEFAULT;
    return new ViewDefaults(
        settings.get("max_staleness", Durations::parse).orElse(defaults.maxStaleness()),
        settings.hasContent("max_staleness"),
        settings.get("timezone", Scalars::zone).orElse(defaults.timezone()),
        settings.choice("refresh", RefreshMode.class).orElse(defaults.refresh()));
  }
}
