package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;
import static java.util.stream.Collectors.joining;

import dev.quern.model.access.RequiredRoles;
import dev.quern.model.view.Description;
import dev.quern.model.view.MaterializationDefinition;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.ScopedMeasure;
import dev.quern.rewriter.algebra.Terms;
import dev.quern.rewriter.view.CombinedSource;
import dev.quern.rewriter.view.Declaration;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.Measure;
import dev.quern.rewriter.view.MetricView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Splits a model's metrics and declared materializations among its parts, which have the rows. */
record ModelDeclarations(MetricView model, FaultCollector faults) {

  /**
   * Returns the measures of each part, by its name. A metric with one home is a measure of that. Of
   * one with several, each part has its own aggregates.
   */
  static Map<String, List<Measure>> shares(List<Measure> metrics) {
    Map<String, List<Measure>> shares = new LinkedHashMap<>();
    for (Measure metric : metrics) {
      Map<String, List<Expr>> byHome = termsByHome(metric);
      byHome.forEach(
          (home, terms) -> {
            List<Measure> own = shares.computeIfAbsent(home, part -> new ArrayList<>());
            if (byHome.size() == 1) {
              own.add(
                  metric.withFormula(
                      Terms.map(metric.formula(), term -> ((ScopedMeasure) term).term())));
            } else {
              for (int i = 0; i < terms.size(); i++) {
                String name = metric.name() + (i == 0 ? "" : "#" + (i + 1));
                own.add(
                    new Measure(name, terms.get(i), null, Description.NONE, RequiredRoles.NONE));
              }
            }
          });
    }
    return shares;
  }

  private static Map<String, List<Expr>> termsByHome(Measure metric) {
    Map<String, List<Expr>> byHome = new LinkedHashMap<>();
    for (ScopedMeasure scoped : metric.formula().find(ScopedMeasure.class)) {
      String home = ((ScopedMeasure.Home) scoped.scope()).view();
      byHome.computeIfAbsent(home, part -> new ArrayList<>()).add(scoped.term());
    }
    return byHome;
  }

  /** Returns the model with no declarations of its own, and with each one in the parts it needs. */
  MetricView handedToParts() {
    Map<String, List<Declaration>> byPart = new HashMap<>();
    for (Declaration declared : model.declarations()) {
      faults
          .attempt(declared.definition().name(), () -> split(declared))
          .orElse(Map.of())
          .forEach((part, own) -> byPart.computeIfAbsent(part, name -> new ArrayList<>()).add(own));
    }
    List<MetricView> parts =
        model.stars().stream()
            .map(part -> part.withDeclarations(byPart.getOrDefault(part.name(), List.of())))
            .toList();
    return model
        .withDeclarations(List.of())
        .withDataset(model.dataset().withSource(source().withParts(parts)));
  }

  private Map<String, Declaration> split(Declaration declared) {
    declared.measures().forEach(measure -> ModelMembers.valid(measure.formula()));
    Map<String, List<Measure>> shares = shares(declared.measures());
    List<MetricView> parts = partsFor(declared, shares.keySet());
    if (parts.size() > 1 && declared.definition().publishing() != null) {
      throw invalidDefinition(
          "Only the metrics of one dataset can be published as one table, and these are of "
              + parts.stream().map(MetricView::name).collect(joining(" and ")));
    }
    Map<String, Declaration> split = new LinkedHashMap<>();
    for (MetricView part : parts) {
      split.put(
          part.name(),
          new Declaration(
              declared.definition(),
              in(part, declared.dimensions()),
              shares.getOrDefault(part.name(), List.of()),
              in(part, declared.partitionBy()),
              in(part, declared.clusterBy())));
    }
    return split;
  }

  private List<MetricView> partsFor(Declaration declared, Set<String> homes) {
    if (declared.definition().type() == MaterializationDefinition.Type.UNAGGREGATED) {
      return model.stars().stream().filter(part -> !part.measures().isEmpty()).toList();
    }
    if (!homes.isEmpty() || !faults.isClean()) {
      return model.stars().stream().filter(part -> homes.contains(part.name())).toList();
    }
    List<Expr> fields = declared.dimensions().stream().map(Dimension::expr).toList();
    List<MetricView> anchors =
        source().homesOf(fields).stream()
            .filter(part -> CombinedSource.canBind(fields, part))
            .toList();
    if (anchors.isEmpty()) {
      throw invalidDefinition(
          "None of these fields' datasets reaches all the others; add a metric");
    }
    return anchors;
  }

  private static List<Dimension> in(MetricView part, List<Dimension> dimensions) {
    return dimensions.stream()
        .map(each -> each.withExpr(ModelMembers.valid(CombinedSource.bind(each.expr(), part))))
        .toList();
  }

  private CombinedSource source() {
    return model.combined().orElseThrow();
  }
}
