package dev.quern.model.yaml;

import dev.quern.model.error.Fault;
import dev.quern.model.view.DefinitionVersion;
import dev.quern.model.view.JoinDefinition;
import dev.quern.model.view.JoinDefinition.Cardinality;
import dev.quern.model.view.RefreshMode;
import dev.quern.model.view.Snippet;
import dev.quern.model.view.Source;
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
          "combine",
          "version",
          "comment",
          "parameters",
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
          "access");
  private static final AllowedKeys JOIN =
      AllowedKeys.of("a join", "name", "source", "on", "using", "cardinality", "rely", "joins");
  private static final AllowedKeys RELY = AllowedKeys.of("'rely'", "at_most_one_match");

  private ViewReader() {}

  /** A view's faults, and as much of its definition as could be read if it has a source. */
  public record Result(Optional<ViewDefinition> definition, List<Fault> faults) {}

  /** Reads {@code text} as the view {@code name}, placing snippets and faults in {@code file}. */
  public static Result read(String name, String file, String text) {
    FileFaults faults = new FileFaults(file);
    Optional<ViewDefinition> definition =
        read(name, text, YamlLimits.DEFAULT, UnaryOperator.identity(), faults);
    return new Result(definition, faults.all());
  }

  /** Reads a view, passing the text of each {@code source} key through {@code expansion}. */
  public static Optional<ViewDefinition> read(
      String name,
      String text,
      YamlLimits limits,
      UnaryOperator<String> expansion,
      FileFaults faults) {
    return YamlParser.parse(text, limits, faults)
        .flatMap(
            tree ->
                new YamlValue("a metric view", tree, UnaryOperator.identity(), faults).block(VIEW))
        .flatMap(view -> definition(name, view, text, expansion));
  }

  private static Optional<ViewDefinition> definition(
      String name, YamlMapping view, String text, UnaryOperator<String> expansion) {
    String version = view.text("version").orElse("1.1");
    if (!List.of("0.1", "1.0", "1.1").contains(version)) {
      view.faultAt(
          "version",
          "version " + FileFaults.quote(version) + " is not supported; use 1.1, 1.0 or 0.1");
    }
    Optional<Source> source = sourceOf(view, expansion);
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
                source.orElseGet(() -> new Source.Single(view.unreadable())),
                view.get("filter").flatMap(YamlValue::sql).orElse(null),
                joinsOf(view, expansion),
                ParameterReader.of(view)),
            view.get("dimensions", "fields").map(columns::dimensions).orElse(List.of()),
            view.get("measures").map(columns::measures).orElse(List.of()),
            MaterializationReader.policyOf(view),
            overridesOf(view),
            AccessReader.of(view),
            DefinitionVersion.of(text));
    return source.map(found -> definition);
  }

  static ViewDefinition.Overrides overridesOf(YamlMapping view) {
    return new ViewDefinition.Overrides(
        view.get("max_staleness", Durations::parse).orElse(null),
        view.choice("refresh", RefreshMode.class).orElse(null),
        view.get("timezone", Scalars::zone).orElse(null));
  }

  private static Optional<Source> sourceOf(YamlMapping view, UnaryOperator<String> expansion) {
    if (!view.mentions("combine")) {
      view.requireAny("at least one dimension or measure", "dimensions", "fields", "measures");
      return sourceText(view, expansion).map(Source.Single::new);
    }
    if (view.hasContent("source")) {
      view.faultAt("source", "a metric view takes 'source' or 'combine', not both");
    }
    view.requireAny("at least one view in 'combine'", "combine");
    List<Snippet> views = view.names("combine");
    return views.isEmpty() ? Optional.empty() : Optional.of(new Source.Combine(views));
  }

  static Optional<Snippet> sourceText(YamlMapping owner, UnaryOperator<String> expansion) {
    return owner.require("source").flatMap(value -> value.expandedBy(expansion).sql());
  }

  private static List<JoinDefinition> joinsOf(YamlMapping parent, UnaryOperator<String> expansion) {
    UniqueNames siblings = new UniqueNames();
    return parent.each("joins", JOIN, join -> join(join, siblings, expansion));
  }

  private static Optional<JoinDefinition> join(
      YamlMapping join, UniqueNames siblings, UnaryOperator<String> expansion) {
    Optional<Snippet> name = join.uniqueName(siblings);
    if (name.filter(found -> found.text().equalsIgnoreCase("source")).isPresent()) {
      join.faultAt("name", "a join cannot be named 'source', which means the view's own source");
      name = Optional.empty();
    }
    Optional<Snippet> source = sourceText(join, expansion);
    Optional<Snippet> on = join.get("on").flatMap(YamlValue::sql);
    List<Snippet> using = join.names("using");
    join.requireAny("'on' or 'using'", "on", "using");
    if (on.isPresent() && !using.isEmpty()) {
      join.faultAt("using", "a join takes 'on' or 'using', not both");
    }
    Cardinality cardinality =
        join.choice("cardinality", Cardinality.class).orElse(Cardinality.MANY_TO_ONE);
    boolean reliesOnOneMatch =
        join.block("rely", RELY)
            .flatMap(rely -> rely.get("at_most_one_match", Scalars::flag))
            .orElse(false);
    List<JoinDefinition> nested = joinsOf(join, expansion);
    if (name.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new JoinDefinition(
            name.get(),
            source.orElseGet(join::unreadable),
            using.isEmpty() ? on.orElseGet(join::unreadable) : on.orElse(null),
            on.isPresent() ? List.of() : using,
            cardinality,
            reliesOnOneMatch,
            nested));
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
