package dev.quern.server.query;

import dev.quern.model.table.Column;
import dev.quern.rewriter.routing.ServedRoute;
import java.util.List;

/** All that is known of an answer before its first row. */
public record ResultHeader(
    List<Column> columns, List<ServedRoute> routes, List<String> notices, Source source) {

  /** Where the rows come from. */
  public enum Source {
    ENGINE,
    CACHE,
    /** The statement was an EXPLAIN, and nothing ran. */
    PLANNER
  }
}
