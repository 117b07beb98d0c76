package dev.quern.server.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.bi.wire.WireLimits;
import dev.quern.bi.wire.WireOptions;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ConnectionLimitsTest {
  @Test
  void refusesAConnectionTooMany(@TempDir Path dir) throws Exception {
    try (var wire =
            new WireShop(
                dir, options -> limited(options, Duration.ofMinutes(1)), backend -> backend);
        Connection first = wire.connect("")) {
      assertThatThrownBy(() -> wire.connect("").close())
          .isInstanceOfSatisfying(
              SQLException.class, failure -> assertThat(failure.getSQLState()).isEqualTo("53300"));
      try (ResultSet shown = first.createStatement().executeQuery("SHOW max_connections")) {
        assertThat(shown.next()).isTrue();
        assertThat(shown.getString(1)).isEqualTo("1");
      }
    }
  }

  @Test
  void aClientThatDoesNotReadHoldsUpItsQueryUntilItIsDropped(@TempDir Path dir) throws Exception {
    try (var wire =
            new WireShop(
                dir, options -> limited(options, Duration.ofMillis(300)), backend -> backend);
        RawClient client = RawClient.signedIn(wire.server.port())) {
      client.send('Q', WireShop.MILLION_ROWS);
      client.flush();
      assertThat(wire.awaitEnd(WireShop.MILLION_ROWS).error()).contains("went away");
    }
  }

  private static WireOptions limited(WireOptions options, Duration stallLimit) {
    return new WireOptions(
        options.address(), null, new WireLimits(1, options.limits().messageBytes(), stallLimit));
  }
}
