package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;

import dev.quern.model.table.Column;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.view.AccessPolicy;
import dev.quern.rewriter.view.CombinedSource;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Measure;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewSource;
import java.util.List;
import java.util.Map;

/** What a view is built on: a source, or other views whose definitions it inherits. */
record ViewBase(
    Dataset dataset,
    List<Expr> perQueryFilter,
    TableScope columns,
    List<Measure> measures,
    AccessPolicy access,
    List<MetricView> views) {
  static ViewBase of(ViewSource source) {
    if (source.tables().isEmpty()) {
      throw invalidDefinition("The source must read a table");
    }
    return new ViewBase(
        Dataset.of(source),
        List.of(),
        TableScope.of(source, List.of()),
        List.of(),
        AccessPolicy.OPEN,
        List.of());
  }

  static ViewBase of(MetricView view) {
    return new ViewBase(
        view.dataset(),
        view.perQueryFilter(),
        new TableScope("view " + view.name(), view.dimensions()),
        view.measures(),
        view.access(),
        List.of(view));
  }

  /** Returns the base of a view with several parts, whose dimensions are bound to each by name. */
  static ViewBase ofParts(
      List<MetricView> parts,
      Map<String, String> homes,
      TableScope dimensions,
      List<Measure> measures) {
    List<Column> columns =
        dimensions.all().stream().map(each -> new Column(each.name(), each.type())).toList();
    return new ViewBase(
        Dataset.of(new CombinedSource(parts, columns, homes)),
        List.of(),
        dimensions,
        measures,
        AccessPolicy.OPEN,
        parts.stream().filter(part -> part.model().isEmpty()).toList());
  }
}
