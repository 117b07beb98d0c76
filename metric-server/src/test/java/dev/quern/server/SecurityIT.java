package dev.quern.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.bi.auth.ScramVerifier;
import dev.quern.server.ServerProcess.Reply;
import dev.quern.server.config.ProjectLoader;
import dev.quern.server.wire.SelfSigned;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Sign-in, viewers and the rights to each route, on the packaged server. */
class SecurityIT {
  private static final String TOTAL = "SELECT MEASURE(total) FROM shop";
  private static final String SECRET = "-hunter2";
  private static final String ROOT_HASH = ScramVerifier.of("root" + SECRET, 5000).text();
  private static final String ENTITLEMENTS =
      "viewer,attribute,value\neve,role,analyst\neve,role,admin\neve,channel,web\neve,channel,=1+1\n";
  private static final String SETTINGS =
      """
      refresh: manual
      max_staleness: 0s
      advisor: {mode: 'off'}
      tls: {certificate: tls/server.crt, key: tls/server.key}
      auth:
        oidc: {issuer: '%s', audience: quern, roles_claim: realm.roles, attribute_claims: {channel: channels}}
        entitlements: {table: grants, max_staleness: 0s}
        users:
          - {name: root, password: '%s', roles: [admin, analyst]}
          - {name: ana, password: ana-hunter2, roles: [analyst], attributes: {channel: web}}
          - {name: bi, password: bi-hunter2, roles: [admin], acts_for: '*'}
          - {name: cron, password: cron-hunter2, roles: [refresher]}
          - {name: scraper, password: scraper-hunter2, roles: [monitor]}
          - {name: zoë, roles: [analyst], attributes: {channel: "o'clock"}}
      """;

  @TempDir static Path dir;
  private static Shop shop;
  private static LoopbackIssuer issuer;
  private static ServerProcess server;
  private static String settings;

  @BeforeAll
  static void start() throws Exception {
    issuer = new LoopbackIssuer();
    SelfSigned.forLoopback(dir.resolve("tls"));
    shop = Shop.in(dir);
    settings = SETTINGS.formatted(issuer.url(), ROOT_HASH);
    shop.write("quern.yaml", settings);
    shop.write("data/grants.csv", ENTITLEMENTS);
    shop.write(
        "views/shop.yaml",
        Shop.VIEW.replace("COUNT(*)", "COUNT(*), roles: [admin]")
            + "access:\n  roles: [analyst]\n  row_filter: is_member('admin') OR channel = user_attribute('channel')\n");
    server = ServerProcess.ready(dir);
    // An issuer that is down at the start costs only the tokens sent meanwhile.
    assertThat(server.sql(TOTAL, bearer(issuer.token(Map.of()))).status()).isEqualTo(503);
    issuer.open();
  }

  @AfterAll
  static void secretsWentNowhere() throws Exception {
    try {
      StringBuilder shown = new StringBuilder(server.log());
      for (String path : List.of("/q/metrics", "/q/health", "/status", "/history", "/audit")) {
        shown.append(server.get(path, as("root")).text());
      }
      shown.append(new ProjectLoader(dir, Map.of()).settings().orElseThrow());
      assertThat(shown).doesNotContain(SECRET, ROOT_HASH, "eyJ", "\"aud\"");
    } finally {
      server.close();
      issuer.close();
    }
  }

  @Test
  void eachUserSeesTheirOwnRowsOnBothProtocols() throws Exception {
    assertThat(total(as("root"))).isEqualTo("35.75");
    assertThat(total(as("ana"))).isEqualTo("30.5");
    for (String tls : List.of("disable", "require")) {
      try (Connection root = connect("root", "root" + SECRET, "sslmode=" + tls);
          Connection ana = connect("ana", "ana" + SECRET, "sslmode=" + tls)) {
        assertThat(one(root, TOTAL)).isEqualTo("35.75");
        assertThat(one(ana, TOTAL)).isEqualTo("30.50");
      }
    }
  }

  @Test
  void anUnknownUserLooksLikeAWrongPassword() throws Exception {
    Reply wrong = server.sql(TOTAL, basic("ana", "wrong" + SECRET));
    assertThat(wrong.status()).isEqualTo(401);
    assertThat(server.sql(TOTAL, basic("name" + SECRET, "x"))).isEqualTo(wrong);
    assertThat(server.sql(TOTAL, basic("zoë", ""))).isEqualTo(wrong);
    assertThat(server.sql(TOTAL, "Authorization", "Basic !!")).isEqualTo(wrong);
    assertThat(server.getAs("quern.example", "/api/v1/views"))
        .contains(" 401 ")
        .containsIgnoringCase("WWW-Authenticate: Basic")
        .contains("Bearer");
    for (String user : List.of("ana", "nobody")) {
      assertThatThrownBy(() -> connect(user, "wrong" + SECRET, "sslmode=disable"))
          .hasMessageContaining("password authentication failed");
    }
    assertThat(total(as("ana"))).isEqualTo("30.5");
  }

  @Test
  void everyRouteNeedsSignInAndAllButAFewNeedAnAdmin() throws Exception {
    List<String> open = new ArrayList<>();
    for (var route : server.get("/q/openapi?format=json", as("ana")).at("/paths").properties()) {
      String path =
          route
              .getKey()
              .substring("/api/v1".length())
              .replace("{name}", "shop")
              .replace("{order}", "pin");
      boolean isPost = route.getValue().has("post");
      assertThat((isPost ? server.post(path, "{}") : server.get(path)).status())
          .as(path)
          .isEqualTo(401);
      if ((isPost ? server.post(path, "{}", as("ana")) : server.get(path, as("ana"))).status()
          != 403) {
        open.add(path);
      }
    }
    assertThat(open)
        .containsExactlyInAnyOrder(
            "/sql",
            "/query",
            "/explain",
            "/views",
            "/views/shop",
            "/views/shop/lineage",
            "/me",
            "/history",
            "/endpoints",
            "/schema/metric-view.json");
    assertThat(server.post("/views/shop/refresh", "", as("cron")).status()).isEqualTo(200);
    assertThat(server.post("/pause", "", as("cron")).status()).isEqualTo(403);
    assertThat(server.get("/q/health/ready").status()).isEqualTo(200);
    assertThat(server.get("/q/health/../metrics").status()).isEqualTo(401);
    assertThat(server.get("/q/metrics", as("ana")).status()).isEqualTo(403);
    assertThat(server.get("/q/metrics", as("scraper")).text()).contains("quern_");
  }

  @Test
  void catalogsAndHistoryShowOnlyWhatIsOnesOwn() throws Exception {
    server.sql("SELECT MEASURE(sold) FROM shop", as("root"));
    total(as("ana"));
    assertThat(server.get("/views/shop", as("ana")).text())
        .contains("total")
        .doesNotContain("sold\",\"type");
    assertThat(server.get("/views", as("cron")).at("/views")).isEmpty();
    assertThat(server.get("/views/shop", as("cron")).status()).isEqualTo(404);
    assertThat(
            server
                .post("/query", "{\"view\": \"shop\", \"measures\": [\"solt\"]}", as("ana"))
                .text())
        .contains("solt")
        .doesNotContain("sold");
    assertThat(server.get("/history", as("ana")).at("/queries").findValuesAsText("user"))
        .containsOnly("ana");
    assertThat(server.get("/history", as("root")).at("/queries").findValuesAsText("user"))
        .contains("ana", "root");
    try (Connection ana = connect("ana", "ana" + SECRET, "")) {
      assertThat(
              one(ana, "SELECT count(*) FROM information_schema.columns WHERE table_name = 'shop'"))
          .isEqualTo("4");
      assertThat(one(ana, "SELECT count(*) FROM quern.materializations")).isEqualTo("0");
      assertThat(one(ana, "SELECT string_agg(DISTINCT user_name, ',') FROM quern.query_history"))
          .isEqualTo("ana");
    }
  }

  @Test
  void aServiceAccountNamesViewersWhoNeverGetAdmin() throws Exception {
    assertThat(total(as("bi", "Quern-Viewer", "zo%C3%AB"))).isEqualTo("5.0");
    assertThat(total(as("bi", "Quern-Viewer", "eve"))).isEqualTo("30.75");
    assertThat(total(as("bi", "Quern-Viewer", "root"))).isEqualTo("null");
    assertThat(server.get("/status", as("bi", "Quern-Viewer", "root")).status()).isEqualTo(403);
    assertThat(server.sql(TOTAL, as("bi", "Quern-Viewer", "stranger")).status()).isEqualTo(403);
    assertThat(server.sql(TOTAL, as("bi", "Quern-Viewer", "")).status()).isEqualTo(400);
    assertThat(server.sql(TOTAL, as("root", "Quern-Viewer", "ana")).status()).isEqualTo(403);
    try (Connection bi = connect("bi", "bi" + SECRET, "");
        Statement statement = bi.createStatement()) {
      for (String reset : List.of("RESET ROLE", "SET ROLE NONE", "DISCARD ALL")) {
        statement.execute("SET ROLE 'eve'");
        statement.execute("RESET ALL");
        assertThat(one(bi, TOTAL)).isEqualTo("30.75");
        statement.execute(reset);
        assertThatThrownBy(() -> one(bi, TOTAL)).hasMessageContaining("needs role analyst");
      }
    }
    try (Connection bi = connect("bi", "bi" + SECRET, "options=-c%20role=ana")) {
      assertThat(one(bi, TOTAL)).isEqualTo("30.50");
    }
    assertThatThrownBy(() -> connect("ana", "ana" + SECRET, "options=-c%20role=root"))
        .hasMessageContaining("may not act for");
  }

  @Test
  void entitlementsFollowTheirTableAndFailClosed() throws Exception {
    String[] eve = as("bi", "Quern-Viewer", "eve");
    try {
      shop.write("data/grants.csv", ENTITLEMENTS.replace("eve,channel,web\n", ""));
      assertThat(total(eve)).isEqualTo("0.25");
      shop.write("data/grants.csv", "who,what\neve,all\n");
      assertThat(server.sql(TOTAL, eve).status()).isEqualTo(503);
      assertThat(server.get("/status", as("root")).status()).isEqualTo(200);
    } finally {
      shop.write("data/grants.csv", ENTITLEMENTS);
    }
  }

  @Test
  void onlyTheIssuersOwnFreshTokensForUsCount() throws Exception {
    assertThat(total(bearer(issuer.token(Map.of())))).isEqualTo("35.5");
    try (var other = new LoopbackIssuer()) {
      for (String bad :
          List.of(
              issuer.token(Map.of("exp", Instant.now().getEpochSecond() - 5)),
              issuer.token(Map.of("nbf", Instant.now().getEpochSecond() + 300)),
              issuer.token(Map.of("aud", "another")),
              issuer.token(Map.of("iss", other.url())),
              other.token(Map.of("iss", issuer.url())),
              issuer.unsignedToken(),
              "opaque" + SECRET)) {
        assertThat(server.sql(TOTAL, bearer(bad)).status()).as(bad).isEqualTo(401);
        assertThatThrownBy(() -> connect("tom", bad, "sslmode=require"))
            .hasMessageContaining("password authentication failed");
      }
    }
  }

  @Test
  @Timeout(60)
  void aConnectionEndsWithItsToken() throws Exception {
    String lasting = issuer.token(Map.of("preferred_username", "eve", "upn", "eve"));
    assertThatThrownBy(() -> connect("tom", lasting, "sslmode=disable"))
        .hasMessageContaining("password authentication failed");
    try (Connection tom = connect("any", lasting, "sslmode=require")) {
      assertThat(one(tom, TOTAL)).isEqualTo("35.50");
      assertThat(one(tom, "SELECT current_user")).isEqualTo("tom");
    }
    String brief = issuer.token(Map.of("exp", Instant.now().getEpochSecond() + 5));
    try (Connection tom = connect("tom", brief, "sslmode=require")) {
      awaitEnd(tom);
    }
  }

  @Test
  @Timeout(60)
  void usersComeAndGoWithoutARestart() throws Exception {
    shop.write("quern.yaml", settings + "    - {name: new, password: new-hunter2}\n");
    while (server.get("/views", as("new")).status() != 200) {
      Thread.sleep(300);
    }
    try (Connection newcomer = connect("new", "new" + SECRET, "")) {
      shop.write("quern.yaml", settings);
      awaitEnd(newcomer);
    }
    assertThat(server.get("/views", as("new")).status()).isEqualTo(401);
    assertThat(server.log()).doesNotContain("restart");
  }

  @Test
  void aPageElsewhereCannotUseASavedPassword() throws Exception {
    assertThat(
            server.post("/pause", "", as("root", "Origin", "https://elsewhere.example")).status())
        .isEqualTo(403);
    assertThat(server.get("/status", as("root", "Sec-Fetch-Site", "cross-site")).status())
        .isEqualTo(403);
    assertThat(total(as("ana", "Origin", "http://127.0.0.1:" + server.port()))).isEqualTo("30.5");
  }

  @Test
  void theCommandLineSignsIn() throws Exception {
    String url = "--url=127.0.0.1:" + server.port();
    assertThat(
            ServerProcess.run(
                "query", TOTAL, url, "--user=bi", "--password=bi" + SECRET, "--viewer=eve"))
        .contains("30.75");
    assertThat(ServerProcess.run("status", url)).contains("QUERN_PASSWORD");
  }

  private static void awaitEnd(Connection connection) {
    assertThatThrownBy(
            () -> {
              while (one(connection, "SELECT 1").equals("1")) {
                Thread.sleep(100);
              }
            })
        .hasMessageContaining("no longer valid");
  }

  private static String total(String[] headers) throws Exception {
    Reply reply = server.sql(TOTAL, headers);
    assertThat(reply.status()).as(reply.text()).isEqualTo(200);
    return reply.text("/rows/0/0");
  }

  private static String[] as(String user, String... more) {
    return Stream.concat(Stream.of(basic(user, user + SECRET)), Stream.of(more))
        .toArray(String[]::new);
  }

  private static String[] basic(String user, String password) {
    return new String[] {
      "Authorization",
      "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8))
    };
  }

  private static String[] bearer(String token) {
    return new String[] {"Authorization", "Bearer " + token};
  }

  private static Connection connect(String user, String password, String options)
      throws SQLException {
    return DriverManager.getConnection(server.jdbcUrl() + "?" + options, user, password);
  }

  private static String one(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      assertThat(rows.next()).isTrue();
      return rows.getString(1);
    }
  }
}
