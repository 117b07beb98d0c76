package dev.quern.server.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class ProtocolTest {
  private static final short NONE = 0;
  private static final short ONE = 1;
  private static final String IDS = "SELECT id FROM shop GROUP BY 1 ORDER BY 1";

  private static WireShop wire;
  private RawClient client;

  @BeforeAll
  static void serve(@TempDir Path dir) throws IOException {
    wire = new WireShop(dir);
  }

  @AfterAll
  static void stop() {
    wire.close();
  }

  @BeforeEach
  void connect() throws IOException {
    client = RawClient.signedIn(wire.server.port());
  }

  @AfterEach
  void disconnect() throws IOException {
    client.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          -- ping                                         | I Z:I
          SELECT ';'; ; SELECT 2 /* ; */                  | T D:; C:SELECT_1 T D:2 C:SELECT_1 Z:I
          SELECT 1; SELECT nope FROM shop; SELECT 3       | T D:1 C:SELECT_1 E:42703 Z:I
          SELECT 1 FROM nope                              | E:42P01 Z:I
          SELECT 'open                                    | E:42601 Z:I
          SELECT $1                                       | E:42P02 Z:I
          CREATE TEMP TABLE t (a int)                     | E:25006 Z:I
          SELECT total FROM shop LIMIT 0                  | N:00000 T C:SELECT_0 Z:I
          BEGIN; SELEC 1                                  | C:BEGIN E:42601 Z:E
          COMMIT                                          | N:25P01 C:COMMIT Z:I
          SAVEPOINT a                                     | E:25P01 Z:I
          SET TIME ZONE 'asia/tokyo'                      | C:SET S:TimeZone_Asia/Tokyo Z:I
          SET TIME ZONE INTERVAL '-03:30' HOUR TO MINUTE  | C:SET S:TimeZone_<-03:30>+03:30 Z:I
          SET TimeZone = 'Mars/Olympus'                   | E:22023 Z:I
          SET quern.cahce = off                           | E:42704 Z:I
          SET server_version = 1                          | E:55P02 Z:I
          SET quern.cache TO false; SHOW quern.cache      | C:SET T D:off C:SHOW Z:I
          SELECT set_config('my.tag', 'a', false)         | T D:a C:SELECT_1 Z:I
          SHOW TRANSACTION ISOLATION LEVEL                | T D:read committed C:SHOW Z:I
          PREPARE p (int) AS SELECT $1 + 1; EXECUTE p(2)  | C:PREPARE T D:3 C:SELECT_1 Z:I
          PREPARE p (numeric(9, 2)) AS SELECT $1 / 2; EXECUTE p(5) | C:PREPARE T D:2.500000 C:SELECT_1 Z:I
          PREPARE p (date) AS SELECT $1 + 1; EXECUTE p('2024-1-31') | C:PREPARE T D:2024-02-01 C:SELECT_1 Z:I
          PREPARE p (nope) AS SELECT $1                   | E:42704 Z:I
          SELECT column2 FROM (VALUES (1, 'a')) t         | T D:a C:SELECT_1 Z:I
          SELECT max(id) FROM (SELECT id::varchar(9) FROM shop) t | T D:4 C:SELECT_1 Z:I
          COPY shop TO STDOUT                             | E:0A000 Z:I
          COPY (SELECT 1) TO '/tmp/x'                     | E:0A000 Z:I
          COPY (SELECT 1) TO STDOUT (QUOTE 'x')           | E:0A000 Z:I
          COPY (SELECT 1) TO STDOUT DELIMITER 'ab'        | E:22023 Z:I
          COPY (SELECT total FROM shop) TO STDOUT         | E:42803 Z:I
          COPY () TO STDOUT                               | E:42601 Z:I
          COPY (DELETE FROM shop) TO STDOUT               | E:25006 Z:I
          COPY (SELECT (1) TO STDOUT                      | E:42601 Z:I
          DEALLOCATE p                                    | E:26000 Z:I
          DECLARE c CURSOR FOR SELECT 1                   | E:25P01 Z:I
          CLOSE ALL; UNLISTEN *; RESET ALL; DISCARD TEMP  | C:CLOSE_CURSOR_ALL C:UNLISTEN C:RESET C:DISCARD_TEMP Z:I
          """)
  void answersASimpleQuery(String sql, String replies) throws IOException {
    assertThat(client.query(sql)).isEqualTo(replies);
  }

  @Test
  void settingsFollowTransactions() throws IOException {
    client.query("SET a.b = 1; BEGIN; SET a.b = 2; SAVEPOINT s; SET a.b = 3; SELECT nope");
    assertThat(client.query("SHOW a.b")).isEqualTo("E:25P02 Z:E");
    assertThat(client.query("ROLLBACK TO s; SHOW a.b")).contains("D:2").endsWith("Z:T");
    assertThat(client.query("SET LOCAL a.b = 4; SHOW a.b; COMMIT; SHOW a.b"))
        .containsSubsequence("D:4", "D:2");
    client.query("SET a.b = 5; SELECT nope");
    assertThat(client.query("SHOW a.b; DISCARD ALL; SHOW a.b")).contains("D:2", "E:42704");
  }

  @Test
  void skipsToSyncAfterAnError() throws IOException {
    client.sendExtended("SELECT 1", 0);
    client.sendExtended("SELECT nope", 0);
    client.sendExtended("SELECT 3", 0);
    assertThat(client.sync()).isEqualTo("1 2 D:1 C:SELECT_1 E:42703 Z:I");
    client.sendExtended("SELECT 4", 0);
    assertThat(client.sync()).isEqualTo("1 2 D:4 C:SELECT_1 Z:I");
  }

  @Test
  void aParseAloneFindsItsFaults() throws IOException {
    client.send('P', "s", "SELECT nope FROM shop", NONE);
    assertThat(client.sync()).isEqualTo("E:42703 Z:I");
    client.send('P', "s", IDS, NONE);
    client.send('D', new byte[] {'S'}, "s");
    client.send('P', "s", IDS, NONE);
    assertThat(client.sync()).isEqualTo("1 t T E:42P05 Z:I");
  }

  @Test
  void aPortalIsReadInPartsUntilItsTransactionEnds() throws IOException {
    client.sendExtended(IDS, 3);
    client.send('E', "", 3);
    client.send('E', "", 3);
    assertThat(client.sync()).isEqualTo("1 2 D:1 D:2 D:3 s D:4 C:SELECT_1 C:SELECT_0 Z:I");
    client.send('E', "", 1);
    assertThat(client.sync()).isEqualTo("E:34000 Z:I");
  }

  @Test
  void onlyAHeldCursorOutlivesItsTransaction() throws IOException {
    client.query("BEGIN; DECLARE a CURSOR FOR " + IDS + "; DECLARE b CURSOR WITH HOLD FOR " + IDS);
    assertThat(client.query("FETCH 2 IN a; MOVE b; COMMIT"))
        .isEqualTo("T D:1 D:2 C:FETCH_2 C:MOVE_1 C:COMMIT Z:I");
    assertThat(client.query("FETCH ALL FROM b; FETCH a"))
        .isEqualTo("T D:2 D:3 D:4 C:FETCH_3 E:34000 Z:I");
  }

  @Test
  void aRollbackClosesTheCursorsThatItUndoes() throws IOException {
    String held = " CURSOR WITH HOLD FOR " + IDS;
    client.query("DECLARE kept" + held);
    client.query("BEGIN; DECLARE a" + held + "; SAVEPOINT s; DECLARE b" + held + "; ROLLBACK TO s");
    assertThat(client.query("MOVE a; MOVE b")).isEqualTo("C:MOVE_1 E:34000 Z:E");
    assertThat(client.query("ROLLBACK; MOVE a")).isEqualTo("C:ROLLBACK E:34000 Z:I");
    client.query("DECLARE c" + held + "; SELECT nope");
    assertThat(client.query("MOVE kept; MOVE c")).isEqualTo("C:MOVE_1 E:34000 Z:I");
  }

  @Test
  void fetchAndShowKeepToTheLimitOfTheirPortal() throws IOException {
    client.query("BEGIN; DECLARE c CURSOR FOR " + IDS);
    client.sendExtended("FETCH 3 c", 2);
    client.send('E', "", 2);
    assertThat(client.sync()).isEqualTo("1 2 D:1 D:2 s D:3 C:FETCH_3 Z:T");
    client.sendExtended("SHOW ALL", 1);
    client.send('E', "", 1);
    assertThat(client.sync()).matches("(?s)1 2 D:application_name[^:]* s D:array_nulls[^:]* s Z:T");
  }

  @Test
  void setConfigTakesParameters() throws IOException {
    client.send('P', "", "SELECT set_config('TimeZone', $1::text, false) AS zone", NONE);
    client.send('B', "", "", NONE, ONE, 10, "Asia/Tokyo".getBytes(StandardCharsets.UTF_8), NONE);
    client.send('E', "", 0);
    assertThat(client.sync()).isEqualTo("1 2 D:Asia/Tokyo C:SELECT_1 S:TimeZone_Asia/Tokyo Z:I");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SELECT $1                                | 1082 | 20240601                    | 2024-06-01
      SELECT $1                                | 1184 | 2024-6-1 12:00 Asia/Tokyo   | 2024-06-01 03:00:00+00
      SELECT timestamp '2024-06-01 00:00' - $1 | 1186 | 1 day 2:00:00               | 2024-05-30 22:00:00
      SELECT extract(day FROM 2 * $1)          | 1186 | 0 months 3 days 0 microseconds | 6
      """)
  void aTypedParameterReadsAsALiteralDoes(String sql, int oid, String text, String value)
      throws IOException {
    client.send('P', "", sql, ONE, oid);
    client.send('D', new byte[] {'S'}, "");
    client.send('B', "", "", NONE, ONE, text.length(), text.getBytes(StandardCharsets.UTF_8), NONE);
    client.send('E', "", 0);
    assertThat(client.sync()).isEqualTo("1 t T 2 D:" + value + " C:SELECT_1 Z:I");
  }

  @Test
  void aBadParameterIsAnOrdinaryError() throws IOException {
    client.send('P', "", "SELECT $1", ONE, 23);
    client.send('B', "", "", ONE, ONE, ONE, 1, new byte[] {7}, NONE);
    assertThat(client.sync()).isEqualTo("1 E:22P03 Z:I");
    client.send('B', "", "", NONE, NONE, NONE);
    assertThat(client.sync()).isEqualTo("E:08P01 Z:I");
    client.send('Q', new byte[] {(byte) 0xFF, 0});
    assertThat(client.replies()).isEqualTo("E:22021 Z:I");
  }

  @ParameterizedTest
  @CsvSource({"517fffffff, 54000", "5100000003, 08P01", "2100000004, 08P01", "510000000541, 08P01"})
  void aMalformedMessageClosesOnlyItsConnection(String hex, String state) throws IOException {
    try (RawClient other = RawClient.signedIn(wire.server.port())) {
      other.raw(HexFormat.of().parseHex(hex));
      assertThat(other.replies()).isEqualTo("E:" + state + " closed");
    }
    assertThat(client.query("SELECT 1")).contains("D:1");
  }

  @Test
  void offersItsOwnVersionToANewerClient() throws IOException {
    try (var newer = new RawClient(wire.server.port())) {
      newer.start(3 << 16 | 2);
      assertThat(newer.replies()).startsWith("v R").endsWith("Z:I");
    }
  }

  @Test
  void aDroppedClientCancelsItsQuery() throws Exception {
    client.send('Q', WireShop.ENDLESS);
    client.flush();
    client.close();
    assertThat(wire.awaitEnd(WireShop.ENDLESS).error()).contains("went away");
  }

  @Test
  void aDroppedClientIsSeenBehindWhatItPipelined() throws Exception {
    String endless = WireShop.ENDLESS + " LIMIT 2";
    client.send('Q', endless);
    client.send('Q', "SELECT 1" + " ".repeat(50_000));
    client.flush();
    client.close();
    assertThat(wire.awaitEnd(endless).error()).contains("went away");
  }

  @Test
  void whatIsPipelinedBehindASlowQueryIsKept() throws IOException {
    client.query("SET statement_timeout = '1s'");
    client.send('Q', WireShop.ENDLESS + " LIMIT 3");
    client.send('Q', "SELECT" + " ".repeat(50_000) + "7");
    assertThat(client.replies()).endsWith("E:57014 Z:I");
    assertThat(client.replies()).isEqualTo("T D:7 C:SELECT_1 Z:I");
  }

  @Test
  void aStatementTimeoutCancelsInTheEngine() throws IOException {
    client.query("SET statement_timeout = '200ms'");
    assertThat(client.query(WireShop.ENDLESS + " LIMIT 1")).endsWith("E:57014 Z:I");
  }
}
