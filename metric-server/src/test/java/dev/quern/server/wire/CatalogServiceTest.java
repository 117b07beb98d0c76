package dev.quern.server.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.quern.bi.backend.HeapShare;
import dev.quern.history.auditlog.AuditEntry;
import dev.quern.history.auditlog.AuditFilter;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.model.access.Identity;
import dev.quern.model.access.Peer;
import dev.quern.model.access.Requester;
import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Position;
import dev.quern.model.error.QuernException;
import dev.quern.server.admission.Admission;
import dev.quern.server.admission.Lane;
import dev.quern.server.admission.Ticket;
import dev.quern.server.query.Answer;
import dev.quern.server.query.QueryRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Catalog queries as both protocols send them. */
@Timeout(60)
class CatalogServiceTest {
  private static final String COUNT_METHODS = "SELECT count(*) FROM pg_am";

  private WireShop wire;

  @BeforeEach
  void serve(@TempDir Path dir) throws IOException {
    Files.createDirectories(dir.resolve("views"));
    Files.writeString(
        dir.resolve("views/guarded.yaml"),
        """
        source: numbers
        dimensions: [{name: n, expr: n}]
        measures: [{name: secret, expr: COUNT(1), roles: [payroll]}]
        access: {roles: [staff]}
        """);
    Files.writeString(
        dir.resolve("views/pg_user.yaml"), "source: numbers\ndimensions: [{name: n, expr: n}]");
    wire = new WireShop(dir);
  }

  @AfterEach
  void stop() {
    wire.close();
  }

  @Test
  void aRequestSeesOnlyTheViewsAndColumnsOfItsViewer() {
    String sql =
        "SELECT column_name FROM information_schema.columns WHERE table_name = ? ORDER BY 1";

    assertThat(overHttp(Set.of("staff", "payroll"), sql, "guarded").orElseThrow().rows())
        .containsExactly(new Object[] {"n"}, new Object[] {"secret"});
    assertThat(overHttp(Set.of("staff"), sql, "guarded").orElseThrow().rows())
        .containsExactly(new Object[] {"n"});
    assertThat(overHttp(Set.of(), sql, "guarded").orElseThrow().rows()).isEmpty();
  }

  @Test
  void aRequestGetsTheTypesOfOtherAnswers() {
    Answer answer =
        overHttp(
                Set.of(),
                "SELECT oid, amname, ARRAY[1], current_user FROM pg_am WHERE oid = ANY ($1) AND $2;",
                List.of(2L, 3L),
                true)
            .orElseThrow();

    assertThat(answer.header().columns())
        .extracting(column -> column.type().kind().name())
        .containsExactly("BIGINT", "TEXT", "TEXT_ARRAY", "TEXT");
    assertThat(answer.rows()).containsExactly(new Object[] {2L, "heap", List.of("1"), "ana"});
  }

  @Test
  void aRequestThatThePlannerCanAnswerIsLeftToIt() {
    for (String sql :
        List.of("SELECT 1", "SELECT current_user, is_member('a')", "SELECT n FROM numbers")) {
      assertThat(overHttp(Set.of(), sql)).as(sql).isEmpty();
    }
  }

  @Test
  void aRequestReadsAViewThatIsNamedLikeASystemTable() {
    assertThat(overHttp(Set.of(), "SELECT count(*) FROM pg_user")).isEmpty();
    assertThat(overHttp(Set.of(), "SELECT count(*) FROM pg_catalog.pg_user")).isPresent();
  }

  @Test
  void aRequestGetsAnErrorWithACodeAndAPlace() {
    assertThatThrownBy(() -> overHttp(Set.of(), "SELECT 1 FROM pg_am\nGROUP BY ROLLUP (oid)"))
        .isInstanceOfSatisfying(
            QuernException.class,
            failure -> {
              assertThat(failure.code()).isEqualTo(ErrorCode.UNSUPPORTED);
              assertThat(failure.position()).contains(new Position(2, 10));
            });
  }

  @Test
  void aRequestThatDoesNotParseIsRefusedWithinTheLimitsAndAudited() {
    String misspelt = "SELECT oid FROM pg_am WHERE AND";
    String deep = "SELECT " + "(".repeat(5_000) + "1" + ")".repeat(5_000) + " FROM pg_am";

    for (String sql : List.of(misspelt, deep)) {
      assertThatThrownBy(() -> overHttp(Set.of(), sql))
          .isInstanceOfSatisfying(
              QuernException.class, failure -> assertThat(failure.queryId()).isPresent());
    }

    var filter = new AuditFilter(null, "ana", null, null, null, null, null, 10, null);
    assertThat(wire.project.materializer().history().auditLog().page(filter).entries())
        .map(entry -> entry.event().code())
        .containsExactlyInAnyOrder("SYNTAX_ERROR", "LIMIT_EXCEEDED");
  }

  @Test
  void bothProtocolsAreAuditedButStayOutOfTheHistory() throws SQLException {
    overHttp(Set.of(), COUNT_METHODS);
    try (Connection connection = wire.connect("")) {
      one(connection, COUNT_METHODS);
      one(connection, "SELECT 1");
      assertThatThrownBy(() -> one(connection, "SELECT nothing FROM pg_am"))
          .hasFieldOrPropertyWithValue("SQLState", "42703");
    }

    var history = wire.project.materializer().history();
    assertThat(
            history
                .auditLog()
                .page(new AuditFilter(null, "ana", null, null, null, null, null, 10, null))
                .entries())
        .map(AuditEntry::event)
        .extracting(
            event -> event.kind(), event -> event.actor().protocol(), event -> event.detail())
        .containsExactlyInAnyOrder(
            tuple(AuditKind.QUERY, "http", COUNT_METHODS),
            tuple(AuditKind.QUERY, "postgres", COUNT_METHODS),
            tuple(AuditKind.REFUSAL, "postgres", "SELECT nothing FROM pg_am"));
    assertThat(history.latest(10)).isEmpty();
  }

  @Test
  void aCatalogQueryWaitsForASlotButNotBehindBaseQueriesAndAPingNeverWaits() throws Exception {
    Admission admission = wire.project.admission();
    var limits = wire.project.config().limits().queries();
    List<Ticket> running = new ArrayList<>();
    try (Connection connection = wire.connect("")) {
      occupy(running, Lane.BASE, limits.base());
      assertThat(one(connection, COUNT_METHODS)).isEqualTo("1");

      occupy(running, Lane.ROLLUP, limits.overall());
      var waiting = CompletableFuture.supplyAsync(() -> overHttp(Set.of(), COUNT_METHODS));
      while (admission.queued(Lane.ROLLUP) == 0) {
        Thread.sleep(10);
      }
      assertThat(one(connection, "SELECT 1")).isEqualTo("1");
      assertThat(waiting).isNotDone();

      running.forEach(Ticket::close);
      assertThat(waiting.get().orElseThrow().rows()).containsExactly(new Object[] {1L});
    }
  }

  private void occupy(List<Ticket> running, Lane lane, int total) {
    while (running.size() < total) {
      Ticket ticket = wire.project.admission().ticket("user" + running.size(), new Cancellation());
      ticket.enter(lane);
      running.add(ticket);
    }
  }

  private Optional<Answer> overHttp(Set<String> roles, String sql, Object... parameters) {
    var request =
        QueryRequest.of(
            sql,
            List.of(parameters),
            new QueryRequest.Settings(ZoneOffset.UTC, true, true),
            Requester.of(new Identity("ana", roles, Map.of())),
            Peer.overHttp("127.0.0.1"));
    try (HeapShare.Claim claim = wire.project.queries().answers().claim()) {
      return wire.project.catalogAnswers().answer(request, new Cancellation(), claim);
    }
  }

  private static String one(Connection connection, String sql) throws SQLException {
    try (var statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      assertThat(rows.next()).isTrue();
      return rows.getString(1);
    }
  }
}
