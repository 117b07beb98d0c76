package dev.quern.rewriter.compile;

import dev.quern.model.view.MaterializationDefinition;
import dev.quern.model.view.Snippet;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.view.Declaration;
import dev.quern.rewriter.view.MetricView;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Resolves the names in a view's {@code materialized_views}. */
record DeclarationCompiler(ViewScope columns, FaultCollector faults) {
  List<Declaration> compile(List<MaterializationDefinition> definitions) {
    return definitions.stream().map(this::compile).toList();
  }

  private Declaration compile(MaterializationDefinition definition) {

    return new Declaration(
        definition,
        resolve(definition.dimensions(), columns::dimensionNamed),
        resolve(definition.measures(), columns::measureNamed),
        resolve(definition.partitionBy(), columns::dimensionNamed),
        resolve(definition.clusterBy(), columns::dimensionNamed));
  }

  private <T> List<T> resolve(List<Snippet> names, Function<Snippet, T> lookup) {
    return names.stream()
        .flatMap(name -> faults.attempt(name, () -> lookup.apply(name)).stream())
        .toList();
  }

  /** Refuses a materialization whose stored values could go out of date with no source change. */
  static void checkStorable(MetricView view, FaultCollector faults) {
    for (Declaration declaration : view.declarations()) {
      Snippet name = declaration.definition().name();
      List<String> random = new ArrayList<>();
      declaration.dimensions().stream()
          .filter(each -> each.expr().isRandom())
          .forEach(each -> random.add("'" + each.name() + "'"));
      declaration.measures().stream()
          .filter(each -> each.formula().isRandom())
          .forEach(each -> random.add("'" + each.name() + "'"));
      if (view.perQueryFilter().stream().anyMatch(Expr::isRandom)) {
        random.add("the filter");
      }
      if (!random.isEmpty()) {
        faults.add(
            name,
            "Materialization '%s' cannot store %s: random values are not deterministic"
                .formatted(name.text(), String.join(", ", random)));
      } else if (Rollup.of(view, declaration).isEmpty()) {
        faults.add(
            name,
            "Materialization '"
                + name.text()
                + "' cannot be stored: it needs a source query, a join or a window that reads the clock or the user, or is not deterministic");
      }
    }
  }
}
