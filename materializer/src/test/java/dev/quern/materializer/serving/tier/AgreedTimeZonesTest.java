package dev.quern.materializer.serving.tier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.warehouse.Connectors;
import dev.quern.warehouse.LocalEngine;
import dev.quern.warehouse.Rows;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AgreedTimeZonesTest {
  private Instant now = Instant.EPOCH;
  private final AgreedTimeZones zones =
      new AgreedTimeZones(((InstantSource) () -> now).withZone(ZoneOffset.UTC));
  private final LocalEngine engine = Connectors.embedded().openLocal(0);

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void theChecksumCoversEveryHourOfSeventyYears() {
    ZoneRules rules = ZoneId.of("America/New_York").getRules();
    long expected =
        LongStream.range(0, 614_656)
            .map(
                hour ->
                    hour * rules.getOffset(Instant.ofEpochSecond(hour * 3600)).getTotalSeconds())
            .sum();

    assertThat(zones.include("America/New_York")).isFalse();
    zones.compareNext(checksum -> run(checksum) == expected);
    assertThat(zones.include("America/New_York")).isTrue();
  }

  @Test
  void aZoneIsDroppedWhenALaterComparisonDiffers() {
    zones.include("Asia/Almaty");
    zones.compareNext(checksum -> true);
    assertThat(zones.include("Asia/Almaty")).isTrue();
    zones.compareNext(checksum -> false);
    assertThat(zones.include("Asia/Almaty")).as("not due yet").isTrue();

    now = now.plus(Duration.ofDays(1));
    zones.compareNext(checksum -> false);
    assertThat(zones.include("Asia/Almaty")).isFalse();
    assertThat(zones.include("+05:00")).isTrue();
  }

  private long run(Relation number) {
    String sql =
        new SqlWriter(Connectors.embedded().dialect())
            .write(number, TableName::toString, now)
            .text();
    try (LocalEngine.Query query = engine.newQuery();
        Rows rows = query.run(sql, number.types())) {
      return (Long) rows.next()[0];
    }
  }
}
