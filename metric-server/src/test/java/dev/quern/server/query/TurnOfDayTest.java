package dev.quern.server.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.model.access.Requester;
import dev.quern.server.Shop;
import dev.quern.server.boot.OpenProject;
import dev.quern.server.metrics.StatementLog;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No source changes, and both the cache and the rollup are well within their bounds. */
class TurnOfDayTest {
  private static final String VIEW =
      """
      source: orders
      max_staleness: 6h
      timezone: %s
      %s
      dimensions:
        - {expr: day}
        - {expr: channel}
        - {name: age, expr: "DATEDIFF(CURRENT_DATE(), day)"}
      measures:
        - {name: total, expr: SUM(amount)}
        - {name: today, expr: "SUM(amount) FILTER (WHERE day = CURRENT_DATE())"}
      materialization:
        materialized_views: [{name: r, dimensions: [channel, age], measures: [total, today]}]
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UTC        | 2024-01-06T00:00:00Z | ''                           | MEASURE(total) FROM shop WHERE age = 0
          Asia/Tokyo | 2024-01-05T15:00:00Z | ''                           | MEASURE(total) FROM shop WHERE age = 0
          UTC        | 2024-01-06T00:00:00Z | ''                           | MEASURE(total) FROM shop WHERE day = current_date
          UTC        | 2024-01-06T00:00:00Z | ''                           | MEASURE(today) FROM shop
          UTC        | 2024-01-06T00:00:00Z | filter: day = CURRENT_DATE() | MEASURE(total) FROM shop
          Asia/Tokyo | 2024-01-05T15:00:00Z | filter: day = CURRENT_DATE() | MEASURE(total) FROM shop
          """)
  void answersFollowTheClock(
      String zone, Instant midnight, String filter, String select, @TempDir Path dir) {
    Shop.in(dir).write("views/shop.yaml", VIEW.formatted(zone, filter));
    var now = new AtomicReference<>(midnight.minusSeconds(1));
    InstantSource time = now::get;

    var request =
        QueryRequest.of(
            "SELECT " + select,
            List.of(),
            new QueryRequest.Settings(ZoneOffset.UTC, true, true),
            Requester.unverified("test"),
            null);
    try (var open =
        new OpenProject(
            dir,
            new SimpleMeterRegistry(),
            StatementLog.Scope.NONE,
            time.withZone(ZoneOffset.UTC))) {
      open.materializer().refresh().refresh("shop", RefreshRequest.AUTO);
      assertThat(open.queries().answer(request).rows().get(0)[0]).hasToString("10.50");
      assertThat(open.queries().answer(request).header().source())
          .isEqualTo(ResultHeader.Source.CACHE);

      now.set(midnight);
      Answer after = open.queries().answer(request);
      assertThat(after.rows().get(0)[0]).hasToString("20.00");
      assertThat(after.header().routes().get(0).route().candidate()).isNotNull();
    }
  }
}
