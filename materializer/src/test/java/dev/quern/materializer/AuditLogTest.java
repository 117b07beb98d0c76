package dev.quern.materializer;

import static dev.quern.materializer.Shop.DECLARED;
import static dev.quern.materializer.Shop.MANUAL;
import static dev.quern.materializer.Shop.SOLD;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.history.QueryHistory;
import dev.quern.history.QueryRecord;
import dev.quern.history.auditlog.Actor;
import dev.quern.history.auditlog.AuditConfig;
import dev.quern.history.auditlog.AuditEntry;
import dev.quern.history.auditlog.AuditEvent;
import dev.quern.history.auditlog.AuditFilter;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.history.usage.Accounts;
import dev.quern.history.usage.UsageAccount;
import dev.quern.history.usage.UsageLedger;
import dev.quern.model.access.Peer;
import dev.quern.model.error.ErrorCode;
import dev.quern.state.StateDatabase;
import dev.quern.warehouse.Cost;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditLogTest {
  private static final Peer PEER = Peer.overHttp("192.0.2.7");

  @TempDir Path dir;

  @Test
  void aFloodOfOneKindPushesOutNoOther() {
    try (var shop = new Shop(dir, MANUAL + "\naudit: {max_events: 5, max_queries: 3}", DECLARED)) {
      MaterializerServices materializer = shop.materializer;
      materializer.history().auditLog().record(event(shop, AuditKind.ADMIN, "root"));
      materializer.history().record(statement(shop, "ana", ErrorCode.FORBIDDEN));
      IntStream.range(0, 20)
          .forEach(
              i ->
                  materializer
                      .history()
                      .auditLog()
                      .record(event(shop, AuditKind.SIGN_IN, "u" + i)));
      IntStream.range(0, 20)
          .forEach(i -> materializer.history().record(statement(shop, "bo", null)));

      assertThat(events(shop, latest(null, 100)).collect(groupingBy(AuditEvent::kind, counting())))
          .isEqualTo(
              Map.of(
                  AuditKind.DEFINITION,
                  1L,
                  AuditKind.ADMIN,
                  1L,
                  AuditKind.REFUSAL,
                  1L,
                  AuditKind.SIGN_IN,
                  5L,
                  AuditKind.QUERY,
                  3L));
      assertThat(events(shop, latest(AuditKind.SIGN_IN, 2)))
          .extracting(event -> event.actor().account())
          .containsExactly("u19", "u18");
    }
  }

  @Test
  void countsWhatItCannotQueueOrWrite() {
    var clock = Clock.systemUTC();
    var signIn = AuditEvent.of(AuditKind.SIGN_IN, clock.instant(), Actor.SERVER, "x", null);
    var admin = AuditEvent.of(AuditKind.ADMIN, clock.instant(), Actor.SERVER, "x", null);
    try (StateDatabase state = StateDatabase.open(dir)) {
      try (var history = history(state, clock)) {
        // Holding its lock stalls the writer.
        synchronized (history) {
          IntStream.range(0, 10_003).forEach(i -> history.auditLog().record(signIn));
          history.auditLog().record(admin);
        }
        assertThat(history.auditLog().page(latest(AuditKind.ADMIN, 9)).entries()).hasSize(1);

        state.write(db -> db.execute("ALTER TABLE audit_events RENAME TO away"));
        history.auditLog().record(admin);
        history.latest(1);
        state.write(db -> db.execute("ALTER TABLE away RENAME TO audit_events"));
        history.auditLog().record(admin);
        assertThat(history.auditLog().droppedSinceStart(AuditKind.ADMIN)).isEqualTo(1);
      }
      try (var restarted = history(state, clock)) {
        assertThat(restarted.auditLog().page(latest(null, 0)).dropped())
            .contains(
                Map.entry(AuditKind.SIGN_IN, 3L),
                Map.entry(AuditKind.ADMIN, 1L),
                Map.entry(AuditKind.QUERY, 0L));
      }
    }
  }

  @Test
  void filtersAndPagesStatementsAndEventsAsOneLog() {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      shop.clock.advance(Duration.ofHours(1));
      Instant start = shop.clock.instant();
      shop.ask(SOLD);
      shop.clock.advance(Duration.ofHours(1));
      shop.materializer.history().auditLog().record(event(shop, AuditKind.ADMIN, "bi"));
      shop.materializer.history().record(statement(shop, "ana", null));
      shop.materializer.history().record(statement(shop, "ana", ErrorCode.UNKNOWN_COLUMN));

      assertThat(ids(shop, latest(null, 9))).containsExactly(5L, 4L, 3L, 2L, 1L);
      assertThat(ids(shop, new AuditFilter(null, null, null, null, null, 5L, null, 2, null)))
          .containsExactly(4L, 3L);
      assertThat(ids(shop, new AuditFilter(null, null, null, null, null, null, 1L, 2, null)))
          .containsExactly(2L, 3L);
      assertThat(ids(shop, new AuditFilter(null, "ana", null, null, null, null, null, 9, null)))
          .containsExactly(5L, 4L);
      assertThat(ids(shop, new AuditFilter(null, "bi", null, null, null, null, null, 9, null)))
          .containsExactly(5L, 4L, 3L);
      assertThat(ids(shop, new AuditFilter(null, null, "SHOP", null, null, null, null, 9, null)))
          .containsExactly(2L, 1L);
      assertThat(
              ids(
                  shop,
                  new AuditFilter(
                      null, null, null, start, start.plusSeconds(3600), null, null, 9, null)))
          .containsExactly(2L);
      assertThat(shop.materializer.history().auditLog().page(latest(AuditKind.QUERY, 1)).hasMore())
          .isTrue();
      assertThat(shop.materializer.history().auditLog().page(latest(AuditKind.QUERY, 2)).hasMore())
          .isFalse();
      assertThat(events(shop, latest(null, 2)))
          .extracting(AuditEvent::actor)
          .containsOnly(new Actor("bi", "ana", PEER));

      shop.clock.advance(Duration.ofDays(31));
      assertThat(ids(shop, latest(null, 9))).containsExactly(5L, 3L, 1L);
      shop.clock.advance(Duration.ofDays(365));
      assertThat(ids(shop, latest(null, 9))).isEmpty();
      shop.materializer.history().record(statement(shop, "ana", null));
      assertThat(ids(shop, latest(null, 9))).containsExactly(6L);
    }
  }

  private static Stream<AuditEvent> events(Shop shop, AuditFilter filter) {
    return shop.materializer.history().auditLog().page(filter).entries().stream()
        .map(AuditEntry::event);
  }

  private static List<Long> ids(Shop shop, AuditFilter filter) {
    return shop.materializer.history().auditLog().page(filter).entries().stream()
        .map(AuditEntry::id)
        .toList();
  }

  private static AuditEvent event(Shop shop, AuditKind kind, String account) {
    return AuditEvent.of(kind, shop.clock.instant(), new Actor(account, null, PEER), "act", null);
  }

  private static QueryRecord statement(Shop shop, String viewer, ErrorCode code) {
    return new QueryRecord(
        new QueryRecord.Submission(
            "0", shop.clock.instant(), viewer, new Actor("bi", viewer, PEER), "SELECT 1"),
        List.of(),
        Duration.ZERO,
        0,
        false,
        Cost.NONE,
        code == null ? null : new QueryRecord.Failure(code, "no"));
  }

  private static QueryHistory history(StateDatabase state, Clock clock) {
    Accounts none =
        new Accounts() {
          @Override
          public List<Materialized> materializations() {
            return List.of();
          }

          @Override
          public boolean exists(UsageAccount account) {
            return false;
          }
        };
    return new QueryHistory(
        state, new UsageLedger(state, Map::of, none, clock), AuditConfig.DEFAULT, clock);
  }

  private static AuditFilter latest(AuditKind kind, int limit) {
    return new AuditFilter(kind, null, null, null, null, null, null, limit, null);
  }
}
