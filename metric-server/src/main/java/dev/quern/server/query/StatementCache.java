package dev.quern.server.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.quern.materializer.serving.CacheValidator;
import dev.quern.materializer.serving.RoutingOptions;
import dev.quern.rewriter.plan.Plan;
import dev.quern.rewriter.view.Views;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds a cached result by the very text that asked for it, with no planning and no routing. */
final class StatementCache {
  /** A plan takes roughly this many bytes for each character of its SQL. */
  private static final int BYTES_PER_CHARACTER = 100;

  /** {@code views} are one viewer's, and new ones after any reload, so they compare by identity. */
  private record Question(
      Views views,
      String sql,
      List<@Nullable Object> params,
      ZoneId zone,
      RoutingOptions.Materializations materializations) {
    static Question of(QueryRequest request, Views views) {
      return new Question(
          views,
          request.sql(),
          request.params(),
          request.zone(),
          request.options().materializations());
    }
  }

  /** {@code isProbe} is the plan's, worked out once. */
  record Known(Plan plan, boolean isProbe, CacheValidator validator, ResultCache.Key rows) {}

  private final Cache<Question, Known> known;
  private volatile @Nullable Views served;

  StatementCache(long bytes) {
    known =
        Caffeine.newBuilder()
            .maximumWeight(bytes / BYTES_PER_CHARACTER)
            .<Question, Known>weigher(
                (question, answer) ->
                    question.sql().length() + answer.rows().engineSql().length() / 10)
            .executor(Runnable::run)
            .build();
  }

  Optional<Known> find(QueryRequest request, Views views) {
    return Optional.ofNullable(known.getIfPresent(question(request, views)));
  }

  void put(QueryRequest request, Views views, Known answer) {
    known.put(question(request, views), answer);
  }

  /** Lets go of the views that a reload has replaced. */
  private Question question(QueryRequest request, Views views) {
    if (!views.equals(served)) {
      served = views;
      known.invalidateAll();
    }
    return Question.of(request, request.visible(views));
  }
}
