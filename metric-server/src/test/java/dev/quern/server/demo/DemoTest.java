package dev.quern.server.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  private static final double SCALE = 0.01;

  private Path dir;

  @BeforeEach
  void firstRun(@TempDir Path temporary) throws Exception {
    dir = temporary.resolve("Ana's demo");
    assertThat(prepare()).contains("Generating", "100%");
  }

  @Test
  void theLateFileCompletesStandardTpch() throws Exception {
    assertThat(Long.parseLong(ofLines("count(*)"))).isBetween(60_000L, 60_174L);

    addLateFile();

    assertThat(ofLines("count(*)")).isEqualTo("60175");
    assertThat(ofLines("sum(l_extendedprice)")).isEqualTo("2152189760.47");
    assertThat(ofLines("any_value(typeof(l_tax))")).isEqualTo("DECIMAL(15,2)");
  }

  @Test
  void aSecondRunStartsAfreshOnTheSameDataAndKeepsEdits() throws Exception {
    String lines = ofLines("count(*)");
    addLateFile();
    Files.createDirectories(dir.resolve(".quern/history"));
    Files.writeString(dir.resolve("views/sales.yaml"), "my edit");

    assertThat(prepare()).contains("earlier run", "sales.yaml.edited-1");

    assertThat(ofLines("count(*)")).isEqualTo(lines);
    assertThat(dir.resolve(".quern")).doesNotExist();
    assertThat(dir.resolve("views/sales.yaml.edited-1")).hasContent("my edit");
    assertThat(dir.resolve("views/sales.yaml"))
        .hasSameBinaryContentAs(Path.of("../examples/tpch/views/sales.yaml"));
  }

  @Test
  void dataIsReusedOnlyIfWholeAndOfTheSameScale() throws Exception {
    try (DemoFolder folder = new DemoFolder(dir)) {
      assertThat(folder.holds(SCALE)).isTrue();
      assertThat(folder.holds(2 * SCALE)).isFalse();
      Files.delete(dir.resolve("data/tpch/lineitem/part-003.parquet"));
      assertThat(folder.holds(SCALE)).isFalse();
    }
  }

  private String prepare() throws IOException, InterruptedException {
    StringWriter out = new StringWriter();
    Demo.prepare(dir, SCALE, new PrintWriter(out)).close();
    return out.toString();
  }

  private void addLateFile() throws IOException {
    try (DemoFolder folder = new DemoFolder(dir)) {
      folder.addLateFile();
    }
  }

  private String ofLines(String aggregate) throws SQLException {
    String files = dir.resolve("data/tpch/lineitem/*.parquet").toString().replace("'", "''");
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement();
        ResultSet result =
            statement.executeQuery("SELECT " + aggregate + " FROM '" + files + "'")) {
      result.next();
      return result.getString(1);
    }
  }
}
