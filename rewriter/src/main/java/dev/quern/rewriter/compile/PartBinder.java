package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;

import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.ScopedMeasure;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.view.CombinedSource;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.MetricView;
import java.util.List;
import java.util.Optional;

/** Finds the part that computes a term, and the shared dimensions as that part has them. */
record PartBinder(Dataset dataset, RolesTracker roles) {
  Optional<MetricView> homeOf(ScopedMeasure scoped) {
    return scoped.scope() instanceof ScopedMeasure.Home home
            && dataset.source() instanceof CombinedSource source
        ? source.part(home.view())
        : Optional.empty();
  }

  /**
   * Returns a shared dimension as a part has it. The measure inherits the roles that it has there.
   */
  Expr bind(Expr dimension, MetricView part) {
    if (!CombinedSource.canBind(List.of(dimension), part)) {
      throw invalidDefinition(
          "The measure reads view '%s', which has no dimension '%s'"
              .formatted(part.name(), dimension.find(SourceColumn.class).iterator().next().name()));
    }
    for (SourceColumn column : dimension.find(SourceColumn.class)) {
      part.dimension(column.name()).ifPresent(roles::track);
    }
    return CombinedSource.bind(dimension, part);
  }
}
