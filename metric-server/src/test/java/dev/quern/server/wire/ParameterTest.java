package dev.quern.server.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class ParameterTest {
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
      SELECT ?                                                          | text
      SELECT ?::date, CAST(? AS numeric), ? + 1.5                       | date numeric numeric
      SELECT n FROM numbers WHERE n > ? AND ? GROUP BY 1 LIMIT ? OFFSET ? | int8 bool int8 int8
      SELECT SUM(many) FROM numbers WHERE n BETWEEN ? AND ? OR n IN (?, 3) | int8 int8 int8
      SELECT SUM(many) FROM numbers HAVING AVG(n) > ?                   | numeric
      SELECT SUM(many) FROM numbers WHERE n = ANY(?) AND n::text LIKE ? | _int8 text
      SELECT SUM(many) FROM numbers WHERE ? IN (SELECT n FROM numbers)  | int8
      SELECT SUM(many) FROM numbers WHERE ? IS NULL OR current_date < ? | text date
      SELECT date_trunc(?, now()), now() AT TIME ZONE ?                 | text text
      SELECT now() - ? * INTERVAL '1 day'                               | float8
      SELECT CASE WHEN ? THEN ? ELSE current_date END                   | bool date
      EXPLAIN SELECT coalesce(?, 1)                                     | int4
      """)
  void takeTheirTypesFromTheirUse(String sql, String expected) throws SQLException {
    try (Connection connection = wire.connect("");
        PreparedStatement statement = connection.prepareStatement(sql)) {
      ParameterMetaData described = statement.getParameterMetaData();
      List<String> types = new ArrayList<>();
      for (int i = 1; i <= described.getParameterCount(); i++) {
        types.add(described.getParameterTypeName(i));
      }
      assertThat(types).containsExactly(expected.split(" ", -1));
    }
  }

  @Test
  void anArrayListsTheValuesToMatch() throws SQLException {
    try (Connection connection = wire.connect("");
        PreparedStatement statement =
            connection.prepareStatement(
                "SELECT SUM(many) FROM numbers WHERE n = ANY(?) AND n::text <> ALL(?)")) {
      for (int run = 0; run < 8; run++) {
        statement.setObject(1, LongStream.range(0, run).toArray());
        statement.setObject(2, new String[] {"2", "a\",\"3"});
        try (ResultSet rows = statement.executeQuery()) {
          rows.next();
          assertThat(rows.getLong(1)).isEqualTo(run > 2 ? run - 1 : run);
        }
      }
    }
  }
}
