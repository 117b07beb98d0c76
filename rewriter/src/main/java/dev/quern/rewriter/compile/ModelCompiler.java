package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;

import dev.quern.model.access.RequiredRoles;
import dev.quern.model.error.Suggestions;
import dev.quern.model.view.ModelDefinition;
import dev.quern.model.view.ModelDefinition.Relationship;
import dev.quern.model.view.Snippet;
import dev.quern.model.view.ViewDefaults;
import dev.quern.model.view.ViewDefinition;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.compile.ModelGraph.Step;
import dev.quern.rewriter.function.ScalarFunctions;
import dev.quern.rewriter.syntax.StandardSql;
import dev.quern.rewriter.view.AccessPolicy;
import dev.quern.rewriter.view.CombinedSource;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.Measure;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.WindowColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Compiles a model into a view whose parts are its datasets, each as the centre of a star. */
record ModelCompiler(
    ViewDefinition definition,
    ViewDefaults defaults,
    SourceResolver sources,
    FaultCollector faults) {

  Optional<MetricView> compile(ModelDefinition model) {
    Map<String, ModelDataset> datasets = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<ModelDataset> inOrder =
        model.datasets().stream().flatMap(each -> dataset(each).stream()).toList();
    inOrder.forEach(dataset -> datasets.put(dataset.name(), dataset));
    ModelGraph graph = new ModelGraph();
    for (Relationship relationship : model.relationships()) {
      Optional<ModelDataset> from = named(relationship.from().dataset(), datasets, model);
      Optional<ModelDataset> to = named(relationship.to().dataset(), datasets, model);
      if (from.isPresent() && to.isPresent() && !from.equals(to)) {
        steps(relationship, from.get(), to.get()).forEach(graph::add);
      }
    }
    if (!faults.isClean()) {
      return Optional.empty();
    }
    Map<String, ModelStar> stars = new LinkedHashMap<>();
    for (ModelDataset dataset : inOrder) {
      stars.put(
          definition.part(dataset.name()).name(),
          new ModelStar(dataset, graph, sources.environment()));
    }
    List<Measure> metrics =
        new ModelMetrics(definition, datasets, stars, sources.environment(), faults)
            .compile(model.metrics());
    MetricView view =
        new ViewBuilder(definition, defaults, List.of(), base(stars, metrics), sources, faults)
            .build();
    warnOfClosedParts(view);
    return Optional.of(new ModelDeclarations(view, faults).handedToParts());
  }

  private Optional<ModelDataset> dataset(ModelDefinition.Dataset dataset) {
    Snippet text = dataset.source().text();
    boolean isStandard = dataset.source().dialect() == ModelDefinition.Dialect.STANDARD;
    return faults
        .attempt(
            text,
            () -> {
              String spark = isStandard ? StandardSql.source(text.text()) : text.text();
              return ViewBase.of(sources.resolve(spark, List.of())).dataset().source();
            })
        .map(source -> new ModelDataset(dataset, source, sources.environment(), faults));
  }

  /** Finds a dataset. One whose source has a fault is not blamed again. */
  private Optional<ModelDataset> named(
      Snippet name, Map<String, ModelDataset> datasets, ModelDefinition model) {
    if (!datasets.containsKey(name.text())) {
      List<String> declared = model.datasets().stream().map(each -> each.name().text()).toList();
      if (declared.stream().noneMatch(name.text()::equalsIgnoreCase)) {
        faults.add(
            name,
            "No dataset is named '"
                + name.text()
                + "'"
                + Suggestions.didYouMean(name.text(), declared));
      }
    }
    return Optional.ofNullable(datasets.get(name.text()));
  }

  private List<Step> steps(Relationship relationship, ModelDataset from, ModelDataset to) {
    List<ModelGraph.Key> keys = new ArrayList<>();
    for (int i = 0; i < relationship.from().columns().size(); i++) {
      Snippet here = relationship.from().columns().get(i);
      Snippet there = relationship.to().columns().get(i);
      Optional<Expr> one = faults.attempt(here, () -> from.valueOrRefusal(here.text()));
      Optional<Expr> other = faults.attempt(there, () -> to.valueOrRefusal(there.text()));
      if (one.isPresent() && other.isPresent()) {
        faults.attempt(there, () -> key(one.get(), other.get())).ifPresent(keys::add);
      }
    }
    String name = relationship.name().text();
    Step forward = new Step(name, from, to, keys);
    Step back =
        new Step(
            name,
            to,
            from,
            keys.stream().map(key -> new ModelGraph.Key(key.to(), key.from())).toList());
    return switch (relationship.cardinality()) {
      case MANY_TO_ONE -> List.of(forward);
      case ONE_TO_MANY -> List.of(back);
      case ONE_TO_ONE -> List.of(forward, back);
      case MANY_TO_MANY -> {
        faults.warn(
            relationship.name().location(),
            "Relationship '" + name + "' is many-to-many, so no query crosses it");
        yield List.of();
      }
    };
  }

  /** A key on an invalid field is kept, or another path might seem to be the only one. */
  private ModelGraph.Key key(Expr from, Expr to) {
    if (from.isRefused() || to.isRefused()) {
      return new ModelGraph.Key(from, to);
    }
    Expr equal = ScalarFunctions.call("=", List.of(from, to), sources.environment());
    if (WindowColumn.isIn(equal)
        || equal.isRandom()
        || !from.contains(SourceColumn.class)
        || !to.contains(SourceColumn.class)) {
      throw invalidDefinition("A relationship's key must be computed from the columns of one row");
    }
    return new ModelGraph.Key(from, to);
  }

  private ViewBase base(Map<String, ModelStar> stars, List<Measure> metrics) {
    List<MetricView> parts = new ArrayList<>();
    List<Dimension> dimensions = new ArrayList<>();
    Map<String, String> homes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Map<String, List<Measure>> shares = ModelDeclarations.shares(metrics);
    stars.forEach(
        (name, star) -> {
          parts.add(part(star, shares.getOrDefault(name, List.of())));
          for (Dimension field : star.home().fields()) {
            if (homes.putIfAbsent(field.name(), name) == null) {
              dimensions.add(
                  field.withExpr(
                      new SourceColumn(CombinedSource.PATH, field.name(), field.type())));
            } else {
              faults.add(
                  star.home().definition().name(),
                  "Fields of two datasets would both be the dimension '"
                      + field.name()
                      + "'; rename one");
            }
          }
        });
    return ViewBase.ofParts(
        parts, homes, new TableScope("model " + definition.name(), dimensions), metrics);
  }

  /** A part has the model's roles too, since its rollups are listed and published on their own. */
  private MetricView part(ModelStar star, List<Measure> measures) {
    RequiredRoles roles = RequiredRoles.anyOf(definition.access().roles());
    AccessPolicy access = AccessPolicy.OPEN.and(roles, List.of());
    return MetricView.ofPart(definition.part(star.home().name()), defaults, star.rows(), access)
        .withColumns(star.dimensions(), measures);
  }

  private void warnOfClosedParts(MetricView view) {
    Snippet filter = definition.access().rowFilter();
    List<String> closed =
        view.stars().stream()
            .filter(part -> !part.measures().isEmpty())
            .filter(part -> Operator.Refusal.first(part.access().rowFilter()).isPresent())
            .map(MetricView::name)
            .toList();
    if (filter != null && !closed.isEmpty()) {
      faults.warn(
          filter.location(),
          "The row filter's fields cannot be reached from "
              + String.join(", ", closed)
              + ", so those metrics are closed to everyone whom it restricts");
    }
  }
}
