package dev.quern.server.metrics;

import dev.quern.history.QueryRecord;
import dev.quern.model.error.ErrorCode;
import dev.quern.rewriter.routing.Route;
import dev.quern.rewriter.routing.ServedRoute;
import dev.quern.server.query.QueryListener;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jboss.logging.MDC;
import org.jspecify.annotations.Nullable;

/**
 * Logs a line for each statement, and passes it on. The SQL is left to the history, since logs have
 * more readers.
 */
public record StatementLog(Scope scope, QueryListener next) implements QueryListener {
  private static final System.Logger LOG = System.getLogger(StatementLog.class.getName());

  /** Which statements get a line. */
  public enum Scope {
    ALL,
    FAILED,
    NONE
  }

  @Override
  public void ended(QueryRecord query) {
    next.ended(query);
    ErrorCode code = query.code();
    if (code == null && scope == Scope.ALL) {
      log(System.Logger.Level.INFO, query, "was answered");
    } else if (code != null && scope != Scope.NONE) {
      boolean isCallers = code.blame() == ErrorCode.Blame.CALLER;
      log(
          isCallers ? System.Logger.Level.INFO : System.Logger.Level.WARNING,
          query,
          "failed with " + code);
    }
  }

  private static void log(System.Logger.Level level, QueryRecord query, String outcome) {
    Map<String, String> fields = fields(query);
    fields.forEach(MDC::put);
    try {
      LOG.log(
          level,
          "Query "
              + query.submission().queryId()
              + " "
              + outcome
              + " in "
              + query.duration().toMillis()
              + " ms");
    } finally {
      fields.keySet().forEach(MDC::remove);
    }
  }

  private static Map<String, String> fields(QueryRecord query) {
    Map<String, @Nullable Object> all = new HashMap<>();
    all.put("query_id", query.submission().queryId());
    all.put("account", query.submission().actor().account());
    all.put("viewer", query.submission().actor().viewer());
    all.put("protocol", query.submission().actor().protocol());
    all.put("duration_ms", BigDecimal.valueOf(query.duration().toNanos() / 1000, 3));
    all.put("rows", query.rows());
    all.put("cached", query.cached());
    all.put("views", each(query, route -> route.query().view().name()));
    all.put("routes", each(query, route -> Labels.of(route.kind())));
    all.put("code", query.code());
    Map<String, String> present = new HashMap<>();
    all.forEach(
        (name, value) -> {
          if (value != null) {
            present.put(name, value.toString());
          }
        });
    return present;
  }

  private static String each(QueryRecord query, Function<Route, String> part) {
    return query.routes().stream()
        .map(ServedRoute::route)
        .map(part)
        .collect(Collectors.joining(","));
  }
}
