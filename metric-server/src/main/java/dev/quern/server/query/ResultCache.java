package dev.quern.server.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.quern.model.table.DataType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Caches rows under a key of all that determines them, so that no entry can be stale. */
public final class ResultCache {
  /** No one result may push out more than this part of the cache. */
  private static final int LARGEST_SHARE = 8;

  private static final int ENTRY_BYTES = 256;

  private final long capacity;
  private final Cache<Key, RowBuffer> results;

  record Key(String engineSql, List<DataType> types, String sourceVersions) {}

  ResultCache(long capacity) {
    this.capacity = capacity;
    this.results =
        Caffeine.newBuilder()
            .maximumWeight(capacity)
            .weigher(ResultCache::weigh)
            .executor(Runnable::run)
            .recordStats()
            .build();
  }

  Optional<List<@Nullable Object[]>> find(Key key) {
    return Optional.ofNullable(results.getIfPresent(key)).map(RowBuffer::rows);
  }

  RowBuffer newEntry() {
    return new RowBuffer(capacity / LARGEST_SHARE);
  }

  void put(Key key, RowBuffer entry) {
    if (!entry.hasOverflowed()) {
      results.put(key, entry);
    }
  }

  public long hits() {
    return results.stats().hitCount();
  }

  public long misses() {
    return results.stats().missCount();
  }

  public long bytes() {
    return results.policy().eviction().orElseThrow().weightedSize().orElseThrow();
  }

  private static int weigh(Key key, RowBuffer entry) {
    long keyBytes = 2L * (key.engineSql().length() + key.sourceVersions().length());
    return (int) Math.min(Integer.MAX_VALUE, ENTRY_BYTES + keyBytes + entry.bytes());
  }
}
