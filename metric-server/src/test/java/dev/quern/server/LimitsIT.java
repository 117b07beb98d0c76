package dev.quern.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.server.ServerProcess.Reply;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A server with one place for base queries, which an endless query can fill. */
@Timeout(180)
class LimitsIT {
  private static final String ENDLESS =
      "WITH t AS (SELECT n FROM numbers GROUP BY 1) SELECT max(a.n * b.n + c.n * d.n) FROM t a, t b, t c, t d";
  private static final String MANY_ROWS =
      "WITH t AS (SELECT n FROM numbers GROUP BY 1) SELECT a.n, b.n FROM t a, t b WHERE a.n < 100";
  private static final String LARGE = "SELECT repeat('x', 20000000)";
  private static final String ON_BASE = "SELECT MEASURE(many) FROM numbers WHERE n < ";
  private static final String ON_ROLLUP = "SELECT MEASURE(sold) FROM shop";

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<AutoCloseable> open = new ArrayList<>();
  @TempDir private Path dir;
  private ServerProcess server;

  @AfterEach
  void stop() throws Exception {
    server.close();
    threads.shutdownNow();
    for (AutoCloseable each : open) {
      each.close();
    }
  }

  @Test
  void refusesWhatIsPastALimitAndGoesOnServing() throws Exception {
    start(
        "sql_length: 300, sql_nesting: 3, in_list: 3, http_body_size: 1KB, http_result_size: 10KB, pg_message_size: 1KB, yaml_size: 1KB, queued_queries: 1, idle_result_timeout: 1ms, http_connections: 5");
    refusesWhatIsTooLarge();
    refusesOverloadButNotRollups();
    takesThePlaceOfAnIdleCursor();
    refusesAnHttpConnectionTooMany();
  }

  @Test
  void clientsThatDoNotReadTheirAnswersHoldBoundedMemory() throws Exception {
    start("http_result_size: 50MB, idle_result_timeout: 5m");
    List<String> heads = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      heads.add(head(post(LARGE)));
    }
    assertThat(heads.get(0)).contains(" 200 ");
    assertThat(heads.get(9)).contains(" 503 ");
    assertThat(server.sql(ON_ROLLUP).text("/rows/0/0")).isEqualTo("4");
  }

  @Test
  void aClientThatDoesNotReadItsAnswerIsDropped() throws Exception {
    start("http_result_size: 50MB, pg_stall_timeout: 1ms");
    Socket deaf = post(LARGE);
    assertThat(head(deaf)).contains(" 200 ");
    // Only a write shows that the other end has closed, short of reading all that it sent.
    assertThatThrownBy(
            () -> {
              while (true) {
                deaf.getOutputStream().write('\n');
                Thread.sleep(20);
              }
            })
        .isInstanceOf(IOException.class);
  }

  @Test
  void sigtermLetsQueriesFinishOnBothPorts() throws Exception {
    start("shutdown_grace: 2m");
    Statement idle = connect();
    Statement reader = connect();
    reader.getConnection().setAutoCommit(false);
    reader.setFetchSize(10);
    ResultSet partRead = reader.executeQuery("SELECT n FROM numbers GROUP BY 1");
    Statement endless = fillBaseLane();
    Statement queued = connect();
    Future<Long> overWire = threads.submit(() -> number(queued, ON_BASE + 7));
    Future<Reply> overHttp = threads.submit(() -> server.sql(ON_BASE + 8));
    awaitGauge("quern_queued_queries{lane=\"base\"} 2");

    server.terminate();
    awaitGauge("quern_pg_connections 3");
    assertThat(server.get("/q/health/ready").status()).isEqualTo(503);
    assertThat(server.sql("SELECT 1").text("/error/code")).isEqualTo("SHUTTING_DOWN");
    assertFails(this::connect, "57P03", "shutting down");
    assertFails(() -> idle.execute("SELECT 1"), "57P01", "shutting down");

    endless.cancel();
    assertThat(overWire.get()).isEqualTo(7);
    assertThat(overHttp.get().text("/rows/0/0")).isEqualTo("8");
    int rows = 0;
    while (partRead.next()) {
      rows++;
    }
    assertThat(rows).isEqualTo(1_000);
    assertThat(server.exitStatus()).isZero();
    assertThat(server.log()).doesNotContain("ERROR", "WARN");
  }

  @Test
  void theGraceEnds() throws Exception {
    start("shutdown_grace: 100ms");
    Future<Reply> running = threads.submit(() -> server.sql(ENDLESS));
    awaitGauge("quern_running_queries{lane=\"base\"} 1");
    Statement statement = connect();
    Future<Long> queued = threads.submit(() -> number(statement, ON_BASE + 1));
    awaitGauge("quern_queued_queries{lane=\"base\"} 1");

    server.terminate();
    assertThat(running.get().text("/error/code")).isEqualTo("SHUTTING_DOWN");
    assertThatThrownBy(queued::get).hasMessageContaining("limits.shutdown_grace");
    assertThat(server.exitStatus()).isZero();
  }

  private void refusesWhatIsTooLarge() throws Exception {
    Map<String, String> past =
        Map.of(
            "sql_length",
            "SELECT 1" + " ".repeat(300),
            "sql_nesting",
            "SELECT ((((1))))",
            "in_list",
            "SELECT 1 IN (1, 2, 3, 4)",
            "http_body_size",
            " ".repeat(1_000),
            "http_result_size",
            MANY_ROWS);
    for (var each : past.entrySet()) {
      Reply reply = server.sql(each.getValue());
      assertThat(reply.status()).isEqualTo(400);
      assertThat(reply.text("/error/message")).contains("limits." + each.getKey());
    }
    assertThat(server.sql("SELECT 1 IN (1, 2, coalesce(3, 4, 5, 6))").status()).isEqualTo(200);
    assertFails(
        () -> connect().execute("SELECT '" + "x".repeat(20 << 20) + "'"),
        "54000",
        "limits.pg_message_size");
    new Shop(dir).write("views/large.yaml", "#".repeat(1_001));
    assertThat(server.sql("SELECT 1 FROM large").text()).contains("limits.yaml_size");
  }

  private void refusesOverloadButNotRollups() throws Exception {
    server.post("/views/shop/refresh", "");
    server.sql(ON_BASE + 1);
    Statement endless = fillBaseLane();
    Statement impatient = connect();
    impatient.execute("SET statement_timeout = 50");
    assertFails(() -> impatient.execute(ON_BASE + 2), "57014", "statement timeout");

    try (Socket leaving = post(ON_BASE + 3)) {
      awaitGauge("quern_queued_queries{lane=\"base\"} 1");
      assertFails(() -> connect().execute(ON_BASE + 4), "53000", "limits.queued_queries");
      assertThat(head(post(ON_BASE + 4))).containsIgnoringCase("Retry-After").contains(" 429 ");
      assertThat(server.sql(ON_ROLLUP).text("/rows/0/0")).isEqualTo("4");
      assertThat(server.sql(ON_BASE + 1).text("/cached")).isEqualTo("true");
      assertThat(leaving.getInputStream().available()).isZero();
    }
    awaitGauge("quern_queued_queries{lane=\"base\"} 0");
    endless.cancel();
    awaitGauge("quern_running_queries{lane=\"base\"} 0");
  }

  private void takesThePlaceOfAnIdleCursor() throws Exception {
    Statement reader = connect();
    reader.execute("BEGIN; DECLARE c CURSOR FOR " + MANY_ROWS);
    assertThat(server.sql(ON_BASE + 5).text("/rows/0/0")).isEqualTo("5");
    assertFails(() -> reader.execute("FETCH ALL FROM c"), "53000", "limits.idle_result_timeout");
  }

  private void refusesAnHttpConnectionTooMany() throws IOException {
    List<String> heads = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      heads.add(head(post("SELECT 1")));
    }
    assertThat(heads.get(0)).contains(" 200 ");
    assertThat(heads.get(5)).contains(" 503 ").containsIgnoringCase("Retry-After");
  }

  private void start(String limits) throws IOException, InterruptedException {
    Shop shop = Shop.in(dir);
    shop.write(
        "quern.yaml",
        "refresh: manual\nadvisor: {mode: 'off'}\nlimits: {concurrent_queries: 2, "
            + limits
            + "}\n");
    shop.write(
        "data/numbers.csv",
        IntStream.range(0, 1_000).mapToObj(n -> n + "\n").collect(joining("", "n\n", "")));
    shop.write(
        "views/numbers.yaml",
        "source: numbers\ndimensions: [{name: n, expr: n}]\nmeasures: [{name: many, expr: COUNT(1)}]\n");
    server = ServerProcess.ready(dir);
  }

  /** As the user that HTTP has without sign-in. */
  private Statement fillBaseLane() throws Exception {
    Statement statement = connect("anonymous");
    var unused = threads.submit(() -> statement.execute(ENDLESS));
    awaitGauge("quern_running_queries{lane=\"base\"} 1");
    return statement;
  }

  private Statement connect() throws SQLException {
    return connect("ana");
  }

  private Statement connect(String user) throws SQLException {
    Connection connection = DriverManager.getConnection(server.jdbcUrl(), user, "");
    open.add(connection);
    return connection.createStatement();
  }

  /** On a connection of its own, which stays open. */
  private Socket post(String sql) throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
    open.add(socket);
    String body = "{\"sql\": \"" + sql + "\"}";
    socket
        .getOutputStream()
        .write(
            ("POST /api/v1/sql HTTP/1.1\r\nHost: localhost\r\nContent-Length: "
                    + body.length()
                    + "\r\n\r\n"
                    + body)
                .getBytes(UTF_8));
    return socket;
  }

  private static String head(Socket socket) throws IOException {
    return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))
        .lines()
        .takeWhile(line -> !line.isEmpty())
        .collect(joining("\n"));
  }

  private void awaitGauge(String line) throws IOException, InterruptedException {
    long end = System.nanoTime() + Duration.ofSeconds(20).toNanos();
    while (!server.get("/q/metrics").text().replace(",}", "}").contains(line)) {
      assertThat(System.nanoTime() - end).as("waiting for %s", line).isNegative();
      Thread.sleep(20);
    }
  }

  private static long number(Statement statement, String sql) throws SQLException {
    ResultSet result = statement.executeQuery(sql);
    result.next();
    return result.getLong(1);
  }

  private static void assertFails(ThrowingCallable call, String state, String words) {
    assertThatThrownBy(call)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(state));
  }
}
