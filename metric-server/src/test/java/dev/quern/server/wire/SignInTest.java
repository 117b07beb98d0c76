package dev.quern.server.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.bi.auth.ScramVerifier;
import dev.quern.bi.backend.Account;
import dev.quern.bi.backend.Backend;
import dev.quern.bi.backend.Query;
import dev.quern.bi.backend.ResultSink;
import dev.quern.bi.backend.SignIn;
import dev.quern.bi.type.ResultColumn;
import dev.quern.bi.wire.WireOptions;
import dev.quern.model.error.Cancellation;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Passwords and encryption, as pgjdbc meets them. */
class SignInTest {
  private static final Map<String, String> PASSWORDS =
      Map.of("ana", "correct horse", "zoë, =b", "ﬁve\u00A0pièces");
  private static final List<String> OUTCOMES = new CopyOnWriteArrayList<>();

  private static SelfSigned certificate;
  private static SelfSigned stranger;
  private static WireShop wire;

  @BeforeAll
  static void serve(@TempDir Path dir) throws Exception {
    certificate = SelfSigned.forLoopback(dir.resolve("server"));
    stranger = SelfSigned.forLoopback(dir.resolve("stranger"));
    SSLContext tls = certificate.context();
    wire =
        new WireShop(
            dir,
            options -> new WireOptions(options.address(), tls, options.limits()),
            Guarded::new);
  }

  @AfterAll
  static void stop() {
    wire.close();
  }

  @BeforeEach
  void forget() {
    OUTCOMES.clear();
  }

  @ParameterizedTest
  @CsvSource({"ana,disable,false", "ana,require,true", "ana,prefer,true", "'zoë, =b',require,true"})
  void theRightPasswordSignsIn(String user, String mode, boolean isEncrypted) throws SQLException {
    assertThat(total("127.0.0.1", user, PASSWORDS.get(user), "sslmode=" + mode)).isEqualTo("35.75");
    assertThat(OUTCOMES).containsExactly("encrypted " + isEncrypted, "proved");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ana", "nobody"})
  void aWrongPasswordAndAnUnknownUserLookAlike(String user) {
    assertThatThrownBy(() -> total("127.0.0.1", user, "wrong horse", "sslmode=require"))
        .hasMessage("FATAL: password authentication failed for user \"" + user + "\"")
        .hasFieldOrPropertyWithValue("SQLState", "28P01");
    assertThat(OUTCOMES).containsExactly("encrypted true", "failed");
  }

  @Test
  void aSecretIsCheckedAsItIs() throws SQLException {
    assertThat(total("127.0.0.1", "token", "s3cret", "sslmode=require")).isEqualTo("35.75");
    assertThatThrownBy(() -> total("127.0.0.1", "token", "secret", "sslmode=require"))
        .hasFieldOrPropertyWithValue("SQLState", "28P01");
  }

  @Test
  void aSecretIsNeverAskedForInTheClear() {
    assertThatThrownBy(() -> total("127.0.0.1", "token", "s3cret", "sslmode=disable"))
        .hasMessageContaining("TLS")
        .hasFieldOrPropertyWithValue("SQLState", "28000");
  }

  @Test
  void verifyFullNeedsTheRightIssuerAndHost() throws SQLException {
    String password = PASSWORDS.get("ana");
    String trusting = "sslmode=verify-full&sslrootcert=";

    assertThat(total("127.0.0.1", "ana", password, trusting + certificate.pem()))
        .isEqualTo("35.75");
    assertThatThrownBy(() -> total("127.0.0.1", "ana", password, trusting + stranger.pem()))
        .hasMessageContaining("PKIX");
    assertThatThrownBy(() -> total("localhost", "ana", password, trusting + certificate.pem()))
        .hasMessageContaining("hostname localhost could not be verified");
  }

  /** The watch for a client that has gone reads from the same TLS stream as the session. */
  @Test
  void anEncryptedConnectionOutlivesALongQueryAndItsCancel() throws SQLException {
    try (Connection db = connect("127.0.0.1", "ana", PASSWORDS.get("ana"), "sslmode=require");
        java.sql.Statement statement = db.createStatement()) {
      statement.setQueryTimeout(1);
      assertThatThrownBy(() -> statement.executeQuery(WireShop.ENDLESS))
          .hasFieldOrPropertyWithValue("SQLState", "57014");
      assertThat(total(db)).isEqualTo("35.75");
    }
  }

  private static String total(String host, String user, String password, String options)
      throws SQLException {
    try (Connection db = connect(host, user, password, options)) {
      return total(db);
    }
  }

  private static String total(Connection db) throws SQLException {
    try (ResultSet rows = db.createStatement().executeQuery("SELECT MEASURE(total) FROM shop")) {
      rows.next();
      return rows.getString(1);
    }
  }

  private static Connection connect(String host, String user, String password, String options)
      throws SQLException {
    String url = "jdbc:postgresql://%s:%d/quern?%s".formatted(host, wire.server.port(), options);
    return DriverManager.getConnection(url, user, password);
  }

  /** The shop's own backend, behind passwords. */
  private record Guarded(Backend open) implements Backend {
    private static final int ITERATIONS = 4096;

    @Override
    public SignIn signIn(ConnectRequest client) {
      OUTCOMES.add("encrypted " + client.isEncrypted());
      Account account = ((SignIn.Trusted) open.signIn(client)).account();
      if (client.user().equals("token")) {
        return new SignIn.Secret(
            given -> Optional.of(account).filter(any -> given.equals("s3cret")));
      }
      String password = PASSWORDS.get(client.user());
      return new SignIn.Scram(
          password == null
              ? ScramVerifier.decoy(client.user().getBytes(UTF_8), ITERATIONS)
              : ScramVerifier.parse(ScramVerifier.of(password, ITERATIONS).text()).orElseThrow(),
          () -> {
            OUTCOMES.add("proved");
            return account;
          },
          () -> OUTCOMES.add("failed"));
    }

    @Override
    public ZoneId defaultZone() {
      return open.defaultZone();
    }

    @Override
    public Signature describe(Query query) {
      return open.describe(query);
    }

    @Override
    public List<ResultColumn> columns(Query query) {
      return open.columns(query);
    }

    @Override
    public void run(Query query, ResultSink sink, Cancellation cancellation) {
      open.run(query, sink, cancellation);
    }
  }
}
