package dev.quern.server.http.body;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.quern.history.HistoryEntry;
import dev.quern.history.HistoryEntry.PastRoute;
import dev.quern.rewriter.routing.Route;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the latest queries on views were served. A hit was cached, or took no base route.
 *
 * @param queries those that were answered
 * @param since when the first of them began
 */
public record OverviewBody(
    int queries,
    long hits,
    long failed,
    @Nullable Instant since,
    List<Latency> routes,
    List<Period> timeline,
    List<Miss> misses) {
  private static final int MAX_MISSES = 10;
  private static final int MAX_PERIODS = 60;
  private static final List<Duration> STEPS =
      LongStream.of(1, 5, 15, 60, 300, 900, 3_600, 21_600, 86_400)
          .mapToObj(Duration::ofSeconds)
          .toList();

  /** The times of the queries of one route, or of {@code cache}. */
  public record Latency(String route, int queries, BigDecimal medianMs, BigDecimal p95Ms) {}

  /** The queries that began in one of some periods of equal length. */
  public record Period(Instant start, long hits, long misses) {}

  /** Queries that read the source and need the same rollup, with the slowest as an example. */
  public record Miss(int queries, BigDecimal totalMs, PastQueryBody slowest) {}

  public static OverviewBody of(List<HistoryEntry> history) {
    List<HistoryEntry> answered =
        history.stream()
            .filter(query -> query.error() == null && !query.routes().isEmpty())
            .sorted(Comparator.comparing(HistoryEntry::startedAt))
            .toList();
    return new OverviewBody(
        answered.size(),
        answered.stream().filter(OverviewBody::isHit).count(),
        history.stream().filter(query -> query.error() != null).count(),
        answered.isEmpty() ? null : answered.get(0).startedAt(),
        latencies(answered),
        answered.isEmpty() ? List.of() : timeline(answered),
        misses(answered));
  }

  private static boolean isHit(HistoryEntry query) {
    return query.cached()
        || query.routes().stream().allMatch(route -> route.kind() != Route.Kind.BASE);
  }

  /** A statement with several routes counts under the one that does most work. */
  private static String route(HistoryEntry query) {
    if (query.cached()) {
      return "cache";
    }
    List<Route.Kind> taken = query.routes().stream().map(PastRoute::kind).toList();
    return Stream.of(Route.Kind.BASE, Route.Kind.UNAGGREGATED, Route.Kind.HYBRID, Route.Kind.ROLLUP)
        .filter(taken::contains)
        .findFirst()
        .orElse(Route.Kind.EXACT)
        .name()
        .toLowerCase(Locale.ROOT);
  }

  private static List<Latency> latencies(List<HistoryEntry> answered) {
    return answered.stream().collect(groupingBy(OverviewBody::route)).entrySet().stream()
        .map(route -> latency(route.getKey(), route.getValue()))
        .sorted(Comparator.comparing(Latency::medianMs))
        .toList();
  }

  private static Latency latency(String route, List<HistoryEntry> queries) {
    List<Duration> times = queries.stream().map(HistoryEntry::duration).sorted().toList();
    return new Latency(route, times.size(), percentile(times, 50), percentile(times, 95));
  }

  /** Returns the percentile by nearest rank, so that it is a time that some query took. */
  private static BigDecimal percentile(List<Duration> sorted, int percent) {
    return Millis.of(sorted.get((sorted.size() * percent + 99) / 100 - 1));
  }

  private static List<Period> timeline(List<HistoryEntry> answered) {
    long first = answered.get(0).startedAt().getEpochSecond();
    long last = answered.get(answered.size() - 1).startedAt().getEpochSecond();
    long step =
        STEPS.stream()
            .map(Duration::toSeconds)
            .filter(seconds -> (last - first) / seconds < MAX_PERIODS)
            .findFirst()
            .orElse(Duration.ofDays(7).toSeconds());
    Map<Long, List<HistoryEntry>> byPeriod =
        answered.stream().collect(groupingBy(query -> query.startedAt().getEpochSecond() / step));
    return LongStream.rangeClosed(first / step, last / step)
        .mapToObj(
            period -> {
              List<HistoryEntry> queries = byPeriod.getOrDefault(period, List.of());
              long hits = queries.stream().filter(OverviewBody::isHit).count();
              return new Period(Instant.ofEpochSecond(period * step), hits, queries.size() - hits);
            })
        .toList();
  }

  private static List<Miss> misses(List<HistoryEntry> answered) {
    return answered.stream()
        .filter(query -> !isHit(query))
        .collect(groupingBy(OverviewBody::need))
        .values()
        .stream()
        .map(OverviewBody::miss)
        .sorted(Comparator.comparing(Miss::totalMs).reversed())
        .limit(MAX_MISSES)
        .toList();
  }

  private static List<List<String>> need(HistoryEntry query) {
    return query.routes().stream()
        .filter(route -> route.kind() == Route.Kind.BASE)
        .map(route -> List.of(route.view(), requireNonNullElse(route.shape(), query.sql())))
        .toList();
  }

  private static Miss miss(List<HistoryEntry> alike) {
    return new Miss(
        alike.size(),
        Millis.of(alike.stream().map(HistoryEntry::duration).reduce(Duration.ZERO, Duration::plus)),
        PastQueryBody.of(Collections.max(alike, Comparator.comparing(HistoryEntry::duration))));
  }
}
