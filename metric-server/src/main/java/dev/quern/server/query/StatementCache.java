package dev.quern.server.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.quern.materializer.serving.CacheValidator;
import dev.quern.rewriter.plan.Plan;
import dev.quern.rewriter.view.Views;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds a cached result by the exact text that asked for it, with no planning and no routing. */
final class StatementCache {
  /** A plan takes roughly this many bytes for each character of its SQL. */
  private static final int BYTES_PER_CHARACTER = 100;

  /** {@code views} are one viewer's and are replaced by any reload, so they compare by identity. */
  private record Key(
      Views views, String sql, List<@Nullable Object> params, QueryRequest.Settings settings) {}

  /** {@code isProbe} is copied from the plan, so that it is worked out only once. */
  record Entry(Plan plan, boolean isProbe, CacheValidator validator, ResultCache.Key rows) {}

  private final Cache<Key, Entry> known;
  private volatile @Nullable Views served;

  StatementCache(long bytes) {
    known =
        Caffeine.newBuilder()
            .maximumWeight(bytes / BYTES_PER_CHARACTER)
            .<Key, Entry>weigher(
                (key, answer) -> key.sql().length() + answer.rows().engineSql().length() / 10)
            .executor(Runnable::run)
            .build();
  }

  Optional<Entry> find(QueryRequest request, Views views) {
    return Optional.ofNullable(known.getIfPresent(key(request, views)));
  }

  void put(QueryRequest request, Views views, Entry answer) {
    known.put(key(request, views), answer);
  }

  /** Returns a request's key. After a reload it empties the cache, to let go of the old views. */
  private Key key(QueryRequest request, Views views) {
    if (!views.equals(served)) {
      served = views;
      known.invalidateAll();
    }
    return new Key(request.visible(views), request.sql(), request.params(), request.settings());
  }
}
