package dev.quern.rewriter.compile;

import dev.quern.model.view.ViewDefinition;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.view.AccessPolicy;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Measure;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a view is built on: a source, or another view whose definitions it inherits. */
record ViewBase(
    Dataset dataset,
    List<Expr> changingFilter,
    TableScope columns,
    List<Measure> measures,
    AccessPolicy access,
    @Nullable ViewDefinition view) {
  static ViewBase of(ViewSource source) {
    if (source.tables().isEmpty()) {
      throw FaultCollector.invalid("The source must read a table");
    }
    return new ViewBase(
        new Dataset(source, List.of(), List.of(), List.of()),
        List.of(),
        TableScope.of(source, List.of()),
        List.of(),
        AccessPolicy.OPEN,
        null);
  }

  static ViewBase of(MetricView view) {
    return new ViewBase(
        view.dataset(),
        view.perQueryFilter(),
        new TableScope("view " + view.name(), view.dimensions()),
        view.measures(),
        view.access(),
        view.definition());
  }
}
