package dev.quern.server.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What clears the viewer is what clears the role in PostgreSQL 15, whose answers these are. */
class ViewerResetTest {
  private static WireShop wire;

  @BeforeAll
  static void serve(@TempDir Path dir) throws IOException {
    wire = new WireShop(dir);
  }

  @AfterAll
  static void stop() {
    wire.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          none | SET ROLE bo; RESET ALL                                            | bo ana
          none | SET ROLE bo; RESET ROLE                                           | ana ana
          none | SET ROLE bo; DISCARD ALL                                          | ana ana
          none | SET ROLE bo; RESET SESSION AUTHORIZATION                          | ana ana
          none | SET ROLE bo; BEGIN; RESET ROLE; ROLLBACK                          | bo ana
          none | BEGIN; SET LOCAL ROLE bo; RESET ALL                               | bo ana
          none | BEGIN; SET LOCAL ROLE bo; RESET ALL; COMMIT                       | ana ana
          none | SET SESSION AUTHORIZATION bo; RESET ALL                           | bo bo
          none | SET SESSION AUTHORIZATION bo; RESET ROLE                          | bo bo
          none | SET SESSION AUTHORIZATION bo; SET ROLE cy; SET ROLE NONE          | bo bo
          none | SET ROLE cy; SET SESSION SESSION AUTHORIZATION bo                 | bo bo
          none | SET session_authorization = bo; SET SESSION AUTHORIZATION DEFAULT | ana ana
          none | SET SESSION AUTHORIZATION bo; DISCARD ALL                         | ana ana
          cy   | SET ROLE bo; RESET ALL                                            | bo ana
          cy   | SET ROLE bo; DISCARD ALL                                          | cy ana
          cy   | SET SESSION AUTHORIZATION bo; RESET SESSION AUTHORIZATION         | cy ana
          """)
  void theViewerIsKeptOrCleared(String atStart, String commands, String users) throws SQLException {
    try (Connection db = wire.connect("options=-c%20role=" + atStart);
        Statement statement = db.createStatement()) {
      for (String command : commands.split(";", -1)) {
        statement.execute(command);
      }
      ResultSet row = statement.executeQuery("SELECT current_user, session_user");
      row.next();
      assertThat(row.getString(1) + " " + row.getString(2)).isEqualTo(users);
    }
  }
}
