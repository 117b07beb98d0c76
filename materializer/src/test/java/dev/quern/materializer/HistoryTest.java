package dev.quern.materializer;

import static dev.quern.materializer.Shop.BY_REGION;
import static dev.quern.materializer.Shop.DECLARED;
import static dev.quern.materializer.Shop.MANUAL;
import static dev.quern.materializer.Shop.SOLD;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.quern.history.HistoryEntry;
import dev.quern.history.QueryRecord;
import dev.quern.history.auditlog.Actor;
import dev.quern.history.usage.UsageReport;
import dev.quern.model.error.ErrorCode;
import dev.quern.rewriter.routing.Rejection;
import dev.quern.rewriter.routing.RejectionCode;
import dev.quern.warehouse.Cost;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
  @TempDir Path dir;

  @Test
  void keepsRoutesRejectionsAndErrors() {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      shop.ask(SOLD + " WHERE channel = 'web'");
      shop.ask(SOLD + " WHERE channel = 'shop'");
      String odd = "SELECT ':x <y> ?'; --";
      shop.materializer
          .history()
          .record(
              new QueryRecord(
                  new QueryRecord.Submission(
                      "0", shop.clock.instant(), "o'x", new Actor("o'x", "o'x", null), odd),
                  List.of(),
                  ofMillis(1),
                  0,
                  false,
                  Cost.of(ofMillis(1)),
                  new QueryRecord.Failure(ErrorCode.INVALID_DATA, "no")));

      List<HistoryEntry> history = shop.materializer.history().latest(3);
      assertThat(history.get(0))
          .extracting(HistoryEntry::sql, HistoryEntry::user, HistoryEntry::error)
          .containsExactly(odd, "o'x", "no");
      HistoryEntry.PastRoute route = history.get(1).routes().get(0);
      assertThat(route.rejected())
          .extracting(Rejection::materialization, Rejection::code)
          .containsExactly(tuple("summary", RejectionCode.NOT_BUILT));
      assertThat(route.shape()).isNotNull().isEqualTo(history.get(2).routes().get(0).shape());
      assertThat(shop.materializer.history().latest(1)).containsExactly(history.get(0));
    }
  }

  @Test
  void sharesTimeAmongMeasuresAndForgetsOldQueries() {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      shop.ask(SOLD);
      shop.refresh();
      shop.ask(BY_REGION);

      UsageReport usage = shop.materializer.history().usage();
      assertThat(usage.views())
          .extracting(
              UsageReport.Line::name,
              UsageReport.Line::queries,
              UsageReport.Line::routed,
              UsageReport.Line::time)
          .containsExactly(tuple("shop", 2L, 1L, ofMillis(20)));
      assertThat(usage.materializations())
          .extracting(
              UsageReport.Line::name,
              UsageReport.Line::queries,
              UsageReport.Line::routed,
              UsageReport.Line::time)
          .containsExactly(tuple("summary", 1L, 1L, ofMillis(10)));
      assertThat(usage.measures())
          .extracting(UsageReport.Line::name, UsageReport.Line::time)
          .containsExactly(
              tuple("sold", ofMillis(10)),
              tuple("largest", ofMillis(5)),
              tuple("total", ofMillis(5)));

      shop.clock.advance(ofDays(31));
      shop.ask(SOLD);
      assertThat(shop.materializer.history().latest(10)).hasSize(1);
    }
  }
}
