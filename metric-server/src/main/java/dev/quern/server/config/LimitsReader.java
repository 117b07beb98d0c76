package dev.quern.server.config;

import dev.quern.bi.wire.WireLimits;
import dev.quern.model.error.LimitText;
import dev.quern.model.yaml.AllowedKeys;
import dev.quern.model.yaml.Durations;
import dev.quern.model.yaml.InvalidValue;
import dev.quern.model.yaml.Scalars;
import dev.quern.model.yaml.YamlLimits;
import dev.quern.model.yaml.YamlMapping;
import dev.quern.sql.SqlLimits;
import dev.quern.warehouse.WarehouseConfig;

/** Reads {@code limits}. */
final class LimitsReader {
  static final AllowedKeys KEYS =
      AllowedKeys.of(
          "'limits'",
          "sql_length",
          "sql_nesting",
          "in_list",
          "yaml_size",
          "yaml_values",
          "http_result_size",
          "cache_size",
          "pg_connections",
          "pg_message_size",
          "pg_stall_timeout",
          "http_connections",
          "http_body_size",
          "query_timeout",
          "concurrent_queries",
          "concurrent_base_queries",
          "concurrent_queries_per_user",
          "queued_queries",
          "queue_timeout",
          "idle_result_timeout",
          "shutdown_grace");

  private static final int LARGEST_BUFFER = 1 << 29;

  private LimitsReader() {}

  static Limits read(YamlMapping limits, WarehouseConfig warehouse) {
    Limits defaults = Limits.of(warehouse);
    return new Limits(
        new SqlLimits(
            count(limits, "sql_nesting", defaults.sql().nesting()),
            count(limits, "in_list", defaults.sql().inList())),
        new YamlLimits(
            buffer(limits, "yaml_size", defaults.yaml().bytes()),
            count(limits, "yaml_values", defaults.yaml().values())),
        new Limits.Heap(
            count(limits, "sql_length", defaults.heap().sqlLength()),
            limits
                .get("http_result_size", LimitsReader::size)
                .orElse(defaults.heap().resultBytes()),
            limits.get("cache_size", LimitsReader::size).orElse(defaults.heap().cacheBytes())),
        new WireLimits(
            count(limits, "pg_connections", defaults.wire().connections()),
            buffer(limits, "pg_message_size", defaults.wire().messageBytes()),
            limits.get("pg_stall_timeout", Durations::positive).orElse(defaults.wire().stall())),
        new Limits.Http(
            count(limits, "http_connections", defaults.http().connections()),
            buffer(limits, "http_body_size", defaults.http().bodyBytes())),
        queries(limits, defaults.queries().overall()),
        limits.get("shutdown_grace", Durations::parse).orElse(defaults.shutdownGrace()));
  }

  private static Limits.Queries queries(YamlMapping limits, int concurrency) {
    var defaults = Limits.Queries.withConcurrency(count(limits, "concurrent_queries", concurrency));
    int base = count(limits, "concurrent_base_queries", defaults.base());
    if (base > defaults.overall()) {
      limits.faultAt(
          "concurrent_base_queries",
          "'concurrent_base_queries' is a part of 'concurrent_queries', which is "
              + defaults.overall());
    }
    return new Limits.Queries(
        defaults.overall(),
        base,
        count(limits, "concurrent_queries_per_user", defaults.perUser()),
        limits
            .get("queued_queries", text -> text.equals("0") ? 0 : Scalars.count(text))
            .orElse(defaults.queued()),
        limits.get("queue_timeout", Durations::positive).orElse(defaults.queueTimeout()),
        limits.get("idle_result_timeout", Durations::positive).orElse(defaults.idleResult()));
  }

  private static int count(YamlMapping limits, String key, int otherwise) {
    return limits.get(key, Scalars::count).orElse(otherwise);
  }

  /** Reads the size of something that must fit into one array. */
  private static int buffer(YamlMapping limits, String key, int otherwise) {
    return limits.get(key, LimitsReader::bufferSize).orElse(otherwise);
  }

  private static int bufferSize(String text) {
    long bytes = size(text);
    if (bytes > LARGEST_BUFFER) {
      throw new InvalidValue("expected at most " + LimitText.size(LARGEST_BUFFER));
    }
    return (int) bytes;
  }

  private static long size(String text) {
    return Scalars.bytes(text)
        .filter(bytes -> bytes > 0)
        .orElseThrow(() -> new InvalidValue("expected a size above 0, such as 8MiB"));
  }
}
