package dev.quern.server.config;

import dev.quern.bi.wire.WireLimits;
import dev.quern.model.yaml.YamlLimits;
import dev.quern.sql.SqlLimits;
import dev.quern.warehouse.WarehouseConfig;
import dev.quern.warehouse.config.ConnectionConfig;
import java.time.Duration;

/** What clients and files may ask of the server. Each refusal names its key in {@code limits}. */
public record Limits(
    SqlLimits sql,
    YamlLimits yaml,
    Heap heap,
    WireLimits wire,
    Http http,
    Queries queries,
    Duration shutdownGrace) {
  /** Returns the defaults, which on a remote engine follow the size of its connection pool. */
  public static Limits of(WarehouseConfig warehouse) {
    return new Limits(
        SqlLimits.DEFAULT,
        YamlLimits.DEFAULT,
        Heap.DEFAULT,
        WireLimits.DEFAULT,
        Http.DEFAULT,
        Queries.on(warehouse),
        Duration.ofSeconds(25));
  }

  /**
   * What a statement may hold in memory. Sizes are estimates of heap use.
   *
   * @param resultBytes the size of an answer that is held whole; streamed ones have no limit
   */
  public record Heap(int sqlLength, long resultBytes, long cacheBytes) {
    private static final long SHARE = Math.min(256L << 20, Runtime.getRuntime().maxMemory() / 8);
    public static final Heap DEFAULT = new Heap(1_000_000, SHARE, SHARE);
  }

  /** The number of HTTP connections, and the size of a request's body. */
  public record Http(int connections, int bodyBytes) {
    public static final Http DEFAULT = new Http(1_000, 8 << 20);
  }

  /**
   * How many queries use the engine at once, and how the others wait. Those that read source rows
   * are one lane, and those that read rollups the other.
   *
   * @param base the part of {@code overall} that may read source rows
   * @param perUser how many queries one viewer may run in each lane
   * @param queued how many queries may wait in each lane
   * @param idleResult how long a result may lie unread while a query waits for its slot
   */
  public record Queries(
      int overall, int base, int perUser, int queued, Duration queueTimeout, Duration idleResult) {
    /** Freshness checks share the pool, and must not wait behind queries. */
    private static final int SPARE_CONNECTIONS = 2;

    static Queries on(WarehouseConfig warehouse) {
      ConnectionConfig remote = warehouse.connection();
      return withConcurrency(
          remote == null
              ? Math.max(36, 3 * Runtime.getRuntime().availableProcessors())
              : Math.max(1, remote.maxConnections() - SPARE_CONNECTIONS));
    }

    /** Returns the defaults for this many concurrent queries. */
    public static Queries withConcurrency(int overall) {
      int third = (overall + 1) / 3;
      return new Queries(
          overall,
          overall - third,
          overall - overall / 2,
          500,
          Duration.ofMinutes(2),
          Duration.ofSeconds(10));
    }
  }
}
