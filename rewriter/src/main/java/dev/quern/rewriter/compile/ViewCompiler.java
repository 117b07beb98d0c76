package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;
import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

import dev.quern.model.error.Fault;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Suggestions;
import dev.quern.model.table.Catalog;
import dev.quern.model.table.TableName;
import dev.quern.model.view.ModelDefinition;
import dev.quern.model.view.Snippet;
import dev.quern.model.view.Source;
import dev.quern.model.view.ViewDefaults;
import dev.quern.model.view.ViewDefinition;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.syntax.DefinitionNames;
import dev.quern.rewriter.view.MetricView;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Compiles definitions, going on after a fault so that one run reports them all. */
public final class ViewCompiler {
  private final Catalog catalog;
  private final ViewDefaults defaults;

  public ViewCompiler(Catalog catalog, ViewDefaults defaults) {
    this.catalog = catalog;
    this.defaults = defaults;
  }

  /** Compiles all definitions. No view can be built on one that {@code broken} names. */
  public Compilation compile(List<ViewDefinition> definitions, Set<String> broken) {
    Run run = new Run(definitions, broken);
    List<MetricView> views =
        definitions.stream().flatMap(definition -> run.view(definition).stream()).toList();
    return new Compilation(
        views,
        run.faults,
        run.warnings.stream().sorted(Comparator.comparing(Fault::location)).toList());
  }

  /** Compiles just one of the definitions, and those that it is built on. */
  public Optional<MetricView> compileOne(
      ViewDefinition definition, List<ViewDefinition> definitions, Set<String> broken) {
    return new Run(definitions, broken).view(definition);
  }

  /** Compiles each view once, and a base view before those that are built on it. */
  private final class Run {
    final List<Fault> faults = new ArrayList<>();
    final List<Fault> warnings = new ArrayList<>();
    private final Map<String, ViewDefinition> definitions =
        new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Optional<MetricView>> compiled = new HashMap<>();
    private final List<String> inProgress = new ArrayList<>();
    private final Map<TableName, String> published = new HashMap<>();
    private final Set<String> broken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    Run(List<ViewDefinition> all, Set<String> broken) {
      this.broken.addAll(broken);
      all.forEach(definition -> definitions.put(definition.name(), definition));
    }

    Optional<MetricView> view(ViewDefinition definition) {
      Optional<MetricView> view = compiled.get(definition.name());
      if (view == null) {
        inProgress.add(definition.name());
        view = build(definition);
        inProgress.remove(definition.name());
        compiled.put(definition.name(), view);
      }
      return view;
    }

    private Optional<MetricView> build(ViewDefinition definition) {
      FaultCollector own = new FaultCollector();
      ZoneId zone = requireNonNullElse(definition.overrides().timezone(), defaults.timezone());
      SqlEnvironment environment = SqlEnvironment.ofDefinition(zone).withCatalog(catalog);
      Optional<MetricView> view =
          definition.from().source() instanceof Source.Model source
              ? buildModel(definition, source.model(), environment, own)
              : buildView(definition, environment, own);
      view.ifPresent(built -> checkDeclarations(built, own));
      warnings.addAll(own.warnings());
      faults.addAll(own.all());
      return view.filter(built -> own.isClean());
    }

    private Optional<MetricView> buildModel(
        ViewDefinition definition,
        ModelDefinition model,
        SqlEnvironment environment,
        FaultCollector own) {
      var sources = new SourceResolver(catalog, environment);
      Optional<MetricView> view =
          new ModelCompiler(definition, defaults, sources, own).compile(model);
      for (ModelDefinition.Dataset dataset : model.datasets()) {
        String part = definition.part(dataset.name().text()).name();
        if (definitions.containsKey(part)) {
          own.add(
              dataset.name(),
              "This dataset's rollups go by the name '%s', which a view has; rename one"
                  .formatted(part));
        }
      }
      return view;
    }

    private Optional<MetricView> buildView(
        ViewDefinition definition, SqlEnvironment environment, FaultCollector own) {
      Source source = definition.from().source();
      Snippet at =
          source instanceof Source.Single single
              ? single.text()
              : ((Source.Combine) source).views().get(0);
      var parameters = new ParameterCompiler(definition.from().parameters(), environment, own);
      return base(source, new SourceResolver(catalog, parameters.environment()), own)
          .map(
              base -> {
                base.views().forEach(view -> parameters.inherit(view, at));
                var sources = new SourceResolver(catalog, parameters.environment());
                return new ViewBuilder(definition, defaults, parameters.all(), base, sources, own)
                    .build();
              });
    }

    private void checkDeclarations(MetricView view, FaultCollector own) {

      (view.definition().isModel() ? view.stars() : List.of(view))
          .forEach(star -> DeclarationRules.check(star, published, own));
    }

    private Optional<ViewBase> base(Source source, SourceResolver sources, FaultCollector own) {
      if (source instanceof Source.Single single) {
        return own.attempt(single.text(), () -> base(single.text().text(), sources));
      }
      List<Snippet> names = ((Source.Combine) source).views();
      List<MetricView> parts =
          names.stream()
              .flatMap(name -> own.attempt(name, () -> part(name.text())).stream())
              .toList();
      return own.isClean()
          ? own.attempt(names.get(0), () -> CombinedBase.of(parts))
          : Optional.empty();
    }

    private MetricView part(String name) {
      if (isInProgress(name)) {
        throw invalidDefinition(
            "A view cannot be built on itself: %s -> %s"
                .formatted(String.join(" -> ", inProgress), name));
      }
      if (broken.contains(name)) {
        throw builtOnFaults(name);
      }
      ViewDefinition definition = definitions.get(name);
      if (definition == null) {
        throw invalidDefinition(
            "No view is named '" + name + "'" + Suggestions.didYouMean(name, definitions.keySet()));
      }
      MetricView part = view(definition).orElseThrow(() -> builtOnFaults(name));
      if (part.combined().isPresent()) {
        throw invalidDefinition(
            "View '%s' has several parts itself, and only views of one source can be combined"
                .formatted(name));
      }
      return part;
    }

    /** Resolves a base. A table wins over a view of the same name, whose qualifiers are ignored. */
    private ViewBase base(String text, SourceResolver sources) {
      Optional<String> viewName =
          DefinitionNames.table(text)
              .filter(name -> catalog.columns(name).isEmpty())
              .map(TableName::parts)
              .filter(name -> name.size() == 1 || !last(name).equalsIgnoreCase(last(inProgress)))
              .map(Run::last);
      if (viewName.filter(broken::contains).filter(not(this::isInProgress)).isPresent()) {
        throw builtOnFaults(viewName.get());
      }
      Optional<ViewDefinition> inner = viewName.map(definitions::get);
      if (inner.isEmpty()) {
        return ViewBase.of(sources.resolve(text, definitions.keySet()));
      }
      String name = inner.get().name();
      if (inProgress.contains(name)) {
        List<String> cycle = inProgress.subList(inProgress.indexOf(name), inProgress.size());
        throw invalidDefinition(
            "No table is named '%s', and a view cannot be built on itself: %s -> %s"
                .formatted(text.strip(), String.join(" -> ", cycle), name));
      }
      return ViewBase.of(view(inner.get()).orElseThrow(() -> builtOnFaults(name)));
    }

    private boolean isInProgress(String name) {
      return inProgress.stream().anyMatch(name::equalsIgnoreCase);
    }

    private static String last(List<String> names) {
      return names.get(names.size() - 1);
    }

    private static QuernException builtOnFaults(String view) {
      return invalidDefinition("It is built on view '" + view + "', which has faults");
    }
  }
}
