package dev.quern.server.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The parameters of views, as arguments and as settings. The views count some of the numbers from 0
 * to 999.
 */
@Timeout(120)
class ViewParameterTest {
  private static final String BELOW = "SELECT MEASURE(below) FROM capped";

  private static WireShop wire;

  @BeforeAll
  static void serve(@TempDir Path dir) throws IOException {
    wire = new WireShop(dir);
    wire.shop.write(
        "views/capped.yaml",
        """
        source: numbers
        parameters:
          - {name: ceiling, data_type: int, default: 10}
          - {name: label, data_type: string, default: plain}
        measures:
          - {name: below, expr: COUNT(1) FILTER (WHERE n < ceiling)}
          - {name: letters, expr: MAX(length(label))}
        """);
    wire.shop.write(
        "views/dated.yaml",
        """
        source: numbers
        parameters: [{name: until, data_type: date}, {name: ceiling, data_type: int, default: 10}]
        filter: date_add(DATE '2024-01-01', CAST(n AS INT)) < until
        measures: [{name: days, expr: COUNT(1)}]
        """);
    wire.shop.write("views/both_kinds.yaml", "combine: [capped, dated]\n");
    wire.project.project().requireViews();
  }

  @AfterAll
  static void stop() {
    wire.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a.b=c            | SELECT 1                                                        | 10
          a.b=c            | SET capped.ceiling = 20                                         | 20
          a.b=c            | SET Capped.CEILING TO '-3'                                      | 0
          a.b=c            | SET dated.ceiling = 20                                          | 10
          a.b=c            | SET capped.ceiling = 20; RESET capped.ceiling                   | 10
          a.b=c            | SET capped.ceiling = 20; SET capped.ceiling = DEFAULT           | 10
          a.b=c            | SET capped.ceiling = 20; RESET ALL                              | 10
          a.b=c            | SET capped.ceiling = 20; DISCARD ALL                            | 10
          a.b=c            | BEGIN; SET LOCAL capped.ceiling = 30                            | 30
          a.b=c            | BEGIN; SET LOCAL capped.ceiling = 30; COMMIT                    | 10
          a.b=c            | BEGIN; SET capped.ceiling = 30; ROLLBACK                        | 10
          a.b=c            | SELECT set_config('capped.ceiling', '40', false)                | 40
          capped.ceiling=5 | SELECT 1                                                        | 5
          capped.ceiling=5 | SET capped.ceiling = 20; RESET capped.ceiling                   | 5
          """)
  void aSessionSetsThem(String atStart, String commands, String count) throws SQLException {
    try (Connection db = wire.connect("options=-c%20" + atStart)) {
      run(db, commands);
      assertThat(column(db, BELOW)).containsExactly(count);
      assertThat(column(db, BELOW + "(7)")).containsExactly("7");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SET capped.cieling = 20   | did you mean 'capped.ceiling'
          SET capped.other = 20     | 'capped.other' is set
          SET caped.ceiling = 20    | did you mean 'capped.ceiling'
          SET caped.celing = 20     | did you mean 'capped.ceiling'
          SET numbers.ceiling = 20  | 'numbers.ceiling' is set
          SET ceiling = 20          | unrecognized configuration parameter
          SET capped.ceiling = 2.5  | 2.5 does not fit
          SET capped.ceiling = ''   | is not a valid number
          SET capped.label = NULL   | syntax error
          """)
  void aFaultySettingNeverGivesTheDefaultsNumbers(String command, String message)
      throws SQLException {
    try (Connection db = wire.connect("")) {
      assertThatThrownBy(() -> run(db, command + ";" + BELOW)).hasMessageContaining(message);
    }
  }

  @Test
  void emptyTextIsAValue() throws SQLException {
    try (Connection db = wire.connect("")) {
      run(db, "SET capped.label = ''");
      assertThat(column(db, "SELECT MEASURE(letters) FROM capped")).containsExactly("0");
      run(db, "RESET capped.label");
      assertThat(column(db, "SELECT MEASURE(letters) FROM capped")).containsExactly("5");
    }
  }

  @Test
  void aCombinedViewFollowsTheSettingsOfItsParts() throws SQLException {
    String sql = "SELECT MEASURE(below) + MEASURE(days) FROM both_kinds";
    try (Connection db = wire.connect("")) {
      run(db, "SET dated.until = '2024-01-04'; SET capped.ceiling = 20");
      assertThat(column(db, sql)).containsExactly("23");
      run(db, "SET dated.ceiling = 30");
      assertThatThrownBy(() -> column(db, sql)).hasMessageContaining("set both_kinds.ceiling");
      run(db, "SET both_kinds.ceiling = 40");
      assertThat(column(db, sql)).containsExactly("43");
    }
  }

  /**
   * The driver prepares a statement on the server at its fifth use, and the caches fill by the
   * third.
   */
  @Test
  void noCacheOrPreparedStatementKeepsAValue() throws SQLException {
    try (Connection db = wire.connect("");
        PreparedStatement set = db.prepareStatement(BELOW);
        PreparedStatement bound = db.prepareStatement(BELOW + "(ceiling => ?)")) {
      for (int value : new int[] {1, 1, 1, 1, 2, 2, 2, 2, 1, 3, 2}) {
        run(db, "SET capped.ceiling = " + value);
        assertThat(column(set.executeQuery())).containsExactly("" + value);
        bound.setInt(1, 100 + value);
        assertThat(column(bound.executeQuery())).containsExactly("" + (100 + value));
        assertThat(column(db, BELOW + "(" + (200 + value) + ")"))
            .containsExactly("" + (200 + value));
      }
    }
  }

  @Test
  void placeholdersTakeTheTypesOfTheParameters() throws SQLException {
    try (Connection db = wire.connect("");
        PreparedStatement query =
            db.prepareStatement("SELECT MEASURE(days) FROM dated(?, ceiling => ?)")) {
      assertThat(query.getParameterMetaData().getParameterType(1)).isEqualTo(Types.DATE);
      assertThat(query.getParameterMetaData().getParameterType(2)).isEqualTo(Types.INTEGER);
      assertThat(query.getMetaData().getColumnType(1)).isEqualTo(Types.BIGINT);

      query.setDate(1, Date.valueOf("2024-02-01"));
      query.setNull(2, Types.INTEGER);
      assertThat(column(query.executeQuery())).containsExactly("31");
      query.setBigDecimal(2, new BigDecimal("2.5"));
      assertThatThrownBy(query::executeQuery).hasMessageContaining("2.5 does not fit");
    }
  }

  @Test
  void theCatalogNeedsNoValue() throws SQLException {
    try (Connection db = wire.connect("")) {
      ResultSet columns = db.getMetaData().getColumns(null, "public", "dated", "%");
      assertThat(columns.next()).isTrue();
      assertThat(columns.getString("COLUMN_NAME")).isEqualTo("days");
      assertThat(
              column(
                  db,
                  "SELECT concat_ws(' ', parameter_name, data_type, default_value) FROM quern.parameters WHERE view_name = 'dated' ORDER BY position"))
          .containsExactly("until date", "ceiling integer 10");
    }
  }

  @Test
  void theLogsShowTheSettingsThatWereUsed() throws SQLException, InterruptedException {
    String sql = "SELECT MEASURE(letters) FROM capped(1)";
    try (Connection db = wire.connect("")) {
      run(
          db,
          "SET capped.label = 'it''s\nlong'; SET capped.ceiling = 2; SET app.token = 'private'");
      assertThat(column(db, "SHOW capped.ceiling")).containsExactly("2");
      assertThat(column(db, sql)).containsExactly("9");
    }
    assertThat(wire.awaitEnd(sql + "\n-- with capped.label = 'it''s\\nlong'").error()).isNull();
  }

  private static void run(Connection db, String commands) throws SQLException {
    try (Statement statement = db.createStatement()) {
      for (String command : commands.split(";", -1)) {
        statement.execute(command);
      }
    }
  }

  private static List<String> column(Connection db, String sql) throws SQLException {
    try (Statement statement = db.createStatement()) {
      return column(statement.executeQuery(sql));
    }
  }

  private static List<String> column(ResultSet rows) throws SQLException {
    List<String> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getString(1));
    }
    return values;
  }
}
