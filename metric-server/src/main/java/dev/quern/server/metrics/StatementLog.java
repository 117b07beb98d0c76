package dev.quern.server.metrics;

import static dev.quern.server.metrics.Meters.label;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import dev.quern.history.QueryRecord;
import dev.quern.model.error.ErrorCode;
import dev.quern.rewriter.routing.Route;
import dev.quern.rewriter.routing.ServedRoute;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jboss.logging.MDC;
import org.jspecify.annotations.Nullable;

/** Logs a line for each statement. The SQL is left to the history, since logs have more readers. */
public record StatementLog(Scope scope) implements Consumer<QueryRecord> {
  private static final System.Logger LOG = System.getLogger(StatementLog.class.getName());

  /** Which statements get a line. */
  public enum Scope {
    ALL,
    FAILED,
    NONE
  }

  @Override
  public void accept(QueryRecord query) {
    ErrorCode code = query.code();
    if (code == null && scope == Scope.ALL) {
      log(INFO, query, "was answered");
    } else if (code != null && scope != Scope.NONE) {
      log(code.blame() == ErrorCode.Blame.CALLER ? INFO : WARNING, query, "failed with " + code);
    }
  }

  private static void log(System.Logger.Level level, QueryRecord query, String outcome) {
    Map<String, @Nullable Object> fields = Maps.filterValues(fields(query), Objects::nonNull);
    fields.forEach((name, value) -> MDC.put(name, String.valueOf(value)));
    try {
      String id = query.submission().queryId();
      LOG.log(level, "Query " + id + " " + outcome + " in " + query.duration().toMillis() + " ms");
    } finally {
      fields.keySet().forEach(MDC::remove);
    }
  }

  private static Map<String, @Nullable Object> fields(QueryRecord query) {
    Map<String, @Nullable Object> all = new HashMap<>();
    all.put("query_id", query.submission().queryId());
    all.put("account", query.submission().actor().account());
    all.put("viewer", query.submission().actor().viewer());
    all.put("protocol", query.submission().actor().protocol());
    all.put("duration_ms", BigDecimal.valueOf(query.duration().toNanos() / 1000, 3));
    all.put("rows", query.rows());
    all.put("cached", query.cached());
    all.put("views", each(query, route -> route.query().view().name()));
    all.put("routes", each(query, route -> label(route.kind())));
    all.put("code", query.code());
    return all;
  }

  private static String each(QueryRecord query, Function<Route, String> part) {
    return query.routes().stream().map(ServedRoute::route).map(part).collect(joining(","));
  }
}
