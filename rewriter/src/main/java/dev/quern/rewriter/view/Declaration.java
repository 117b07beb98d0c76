package dev.quern.rewriter.view;

import dev.quern.model.view.MaterializationDefinition;
import dev.quern.rewriter.algebra.MoreLists;
import java.util.List;

/** A materialization that a view declares, with its names resolved. */
public record Declaration(
    MaterializationDefinition definition,
    List<Dimension> dimensions,
    List<Measure> measures,
    List<Dimension> partitionBy,
    List<Dimension> clusterBy) {

  public List<ViewColumn> columns() {
    return MoreLists.concat(dimensions, measures);
  }
}
