package dev.quern.server.cli;

import static dev.quern.server.cli.Outcome.quern;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuernCommandTest {
  @TempDir Path dir;

  @Test
  void explainsItself() {
    assertThat(quern("--version").out()).matches("quern \\d+\\.\\d+\\.\\d+\\S*\\s");
    assertThat(quern("--help").out()).contains("demo", "serve", "query", "Exit status");
    assertThat(quern("query", "--help").out()).contains("--explain", "QUERN_URL");
    assertThat(quern().err()).startsWith("Usage: quern");
  }

  @Test
  void printsTheSqlThatCapturesTables() {
    assertThat(quern("watch-sql", "shop.orders", "\"it's\"").out())
        .startsWith("CREATE SCHEMA")
        .containsSubsequence(
            "CALL quern_watch.capture('shop.orders');", "CALL quern_watch.capture('\"it''s\"');");
    assertThat(quern("watch-sql", "--versions-only", "t").out())
        .contains("CALL quern_watch.watch('t');");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          stauts                            | Did you mean: quern status
          serve                             | DIR
          serve . --http-port 70000         | is not a port
          demo --scale 0                    | --scale must be from 0.01 to 100
          demo --scale NaN                  | --scale must be from 0.01 to 100
          query SELECT 1                    | put the whole query in quotes
          query --explian x                 | Unknown option: '--explian'
          query x --format xml              | --format
          refresh sales --mode fast         | --mode
          status --url ftp://127.0.0.1      | is not a server's address
          status --url 127.0.0.1:port       | is not a server's address
          """)
  void wrongUsageIsNamed(String line, String message) {
    Outcome outcome = quern(line.split(" "));

    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).startsWith("quern: ").contains(message);
    assertThat(outcome.out()).isEmpty();
  }

  @Test
  void refusesAQueryInAnotherEncoding() {
    byte[] latin1 = "SELECT 'Zürich'".getBytes(ISO_8859_1);

    assertThat(Outcome.piped(latin1, "query", "-").err()).contains("not UTF-8");
  }

  @Test
  void saysWhenNoServerIsThere() throws IOException {
    try (Socket boundButNotListening = new Socket()) {
      boundButNotListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address = "127.0.0.1:" + boundButNotListening.getLocalPort();

      Outcome outcome = quern("status", "--url", address);

      assertThat(outcome.status()).isEqualTo(1);
      assertThat(outcome.err()).hasLineCount(1).startsWith("quern: no server at http://" + address);
    }
  }

  @Test
  void servesOnlyAFolderThatExists() {
    Outcome outcome = quern("serve", dir.resolve("typo").toString());

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).hasLineCount(1).contains("typo does not exist");
  }

  @Test
  void validatePrintsEveryFaultWithItsPlace() throws IOException {
    Files.writeString(
        Files.createDirectory(dir.resolve("data")).resolve("shop.csv"), "amount\n1\n");
    Files.writeString(dir.resolve("quern.yaml"), "max_stalenes: 1s\n");
    Files.writeString(
        Files.createDirectory(dir.resolve("views")).resolve("sales.yaml"),
        """
        version: 1.1
        source: shop
        measures:
          - {name: total, expr: SUM(amont)}
        """);

    Outcome outcome = quern("validate", dir.toString());

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.out().lines())
        .satisfiesExactly(
            line -> assertThat(line).startsWith("quern.yaml:1: ").contains("max_stalenes"),
            line -> assertThat(line).startsWith("views/sales.yaml:4: ").contains("amont"));
  }

  @Test
  void validateWarnsOfAMeasureThatEveryQueryWillRefuse() throws IOException {
    Files.writeString(
        Files.createDirectory(dir.resolve("data")).resolve("shop.csv"), "id,amount\n1,2\n");
    Files.writeString(
        Files.createDirectory(dir.resolve("views")).resolve("sales.yaml"),
        """
        source: shop
        joins: [{name: other, source: shop, using: id}]
        measures:
          - {name: said, expr: SUM(other.amount), per: other}
          - {name: unsaid, expr: SUM(other.amount)}
        """);

    Outcome outcome = quern("validate", dir.toString());

    assertThat(outcome.status()).isZero();
    assertThat(outcome.out().lines())
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .startsWith("views/sales.yaml:5: warning: ")
                    .contains("'per: other'"),
            line -> assertThat(line).isEqualTo("No faults."));
  }

  @Test
  void theDemoLeavesOtherFoldersAlone() throws IOException {
    Path mine = Files.writeString(dir.resolve("quern.yaml"), "timezone: UTC");

    Outcome outcome = quern("demo", "--dir", dir.toString());

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).contains("was not made by the demo");
    assertThat(dir.toFile().list()).containsExactly("quern.yaml");
    assertThat(mine).hasContent("timezone: UTC");
  }
}
