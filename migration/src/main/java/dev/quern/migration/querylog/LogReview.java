package dev.quern.migration.querylog;

import dev.quern.history.LoggedShape;
import dev.quern.materializer.advisor.AdvisorService;
import dev.quern.materializer.advisor.LogAdvice;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.rollup.RollupSpec;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a log asks of the views, which rollups would serve it, and which statements match no view.
 *
 * @param queries all runs in the log, of which {@code matched} ask something of a view
 * @param seeded how many runs were added to the advisor's demand; null if that was not asked for
 */
public record LogReview(
    String format,
    long queries,
    long matched,
    LogAdvice advice,
    List<UnmatchedStatements.Reason> unmatched,
    @Nullable Long seeded) {
  private record Key(String view, RollupSpec shape) {}

  public static LogReview of(
      InputStream bytes, boolean seed, StatementMatcher matcher, AdvisorService advisor)
      throws IOException {
    var unmatched = new UnmatchedStatements();
    QueryLog log = QueryLog.read(bytes, unmatched);
    Map<Key, LoggedShape> shapes = new LinkedHashMap<>();
    long matched = 0;
    for (LoggedStatement query : log.queries()) {
      try {
        for (LoggedShape asked : matcher.shapesOf(query)) {
          shapes.merge(new Key(asked.view().name(), asked.shape()), asked, LoggedShape::plus);
        }
        matched += query.calls();
      } catch (QuernException why) {
        unmatched.add(why.getMessage(), query);
      }
    }
    List<LoggedShape> demand = List.copyOf(shapes.values());
    List<UnmatchedStatements.Reason> reasons = unmatched.reasons();
    return new LogReview(
        log.format(),
        matched + reasons.stream().mapToLong(reason -> reason.total().calls()).sum(),
        matched,
        advisor.consider(demand),
        reasons,
        seed ? advisor.seed(demand) : null);
  }
}
