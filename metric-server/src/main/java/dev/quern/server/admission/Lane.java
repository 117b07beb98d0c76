package dev.quern.server.admission;

import dev.quern.rewriter.routing.Route;
import dev.quern.rewriter.routing.ServedRoute;
import java.util.List;

/** The queue that a query joins. Answers from the result cache join none. */
public enum Lane {
  /** Reads stored aggregates, or no view at all. */
  ROLLUP,
  /** Reads source rows, or a stored copy of them, and so may be slow. */
  BASE;

  public static Lane of(List<ServedRoute> routes) {
    for (ServedRoute served : routes) {
      Route.Kind kind = served.route().kind();
      if (kind == Route.Kind.BASE || kind == Route.Kind.UNAGGREGATED) {
        return BASE;
      }
    }
    return ROLLUP;
  }
}
