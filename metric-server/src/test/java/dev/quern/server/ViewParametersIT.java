package dev.quern.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The parameters of views over HTTP and on the command line. */
class ViewParametersIT {
  private static final String SQL = "SELECT MEASURE(below) FROM capped";

  @Test
  void aRequestSetsThem(@TempDir Path dir) throws Exception {
    Shop shop = Shop.in(dir);
    shop.write("data/numbers.csv", "n\n0\n1\n2\n3\n4\n");
    shop.write(
        "views/capped.yaml",
        """
        source: numbers
        parameters: [{name: ceiling, data_type: int}, {name: floor, data_type: int, default: 0}]
        measures: [{name: below, expr: COUNT(1) FILTER (WHERE n >= floor AND n < ceiling)}]
        """);
    try (ServerProcess server = ServerProcess.ready(dir)) {
      String request = "{\"sql\": \"" + SQL + "%s\", \"parameters\": {%s}}";
      assertThat(server.post("/sql", request.formatted("", "\"ceiling\": 2")).text())
          .contains("[[2]]");
      assertThat(server.post("/sql", request.formatted("", "\"capped.ceiling\": \"3\"")).text())
          .contains("[[3]]");
      assertThat(server.post("/sql", request.formatted("(4)", "\"ceiling\": 2")).text())
          .contains("[[4]]");
      assertThat(
              server.post("/sql", request.formatted("(4)", "\"flor\": 2")).text("/error/message"))
          .contains("'flor'", "'floor'");
      assertThat(server.sql(SQL).text("/error/message")).contains("'ceiling'");
      assertThat(
              server
                  .post(
                      "/query",
                      "{\"view\": \"capped\", \"measures\": [\"below\"], \"parameters\": {\"ceiling\": 4, \"floor\": 3}}")
                  .text())
          .contains("[[1]]");
      assertThat(server.get("/views").text())
          .contains("{\"name\":\"floor\",\"type\":\"integer\",\"default\":\"0\"}");
      assertThat(
              ServerProcess.run(
                  "query",
                  "--url",
                  "http://127.0.0.1:" + server.port(),
                  "--format",
                  "csv",
                  "--parameter",
                  "ceiling=5",
                  "--parameter",
                  "floor=2",
                  SQL))
          .containsPattern("(?m)^3\\r?$");
    }
  }
}
