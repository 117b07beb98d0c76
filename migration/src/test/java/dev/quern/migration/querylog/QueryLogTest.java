package dev.quern.migration.querylog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryLogTest {
  private static final String SQL = "SELECT a,\n  sum(b) FROM \"t\" GROUP BY 1";
  private static final String QUOTED = '"' + SQL.replace("\"", "\"\"") + '"';

  private final UnmatchedStatements unmatched = new UnmatchedStatements();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "userid,query,calls,total_exec_time,mean_exec_time\n7,@,1,1500.0,1500",
        "calls,mean_time,query\n1,\"1,500.00\",@\n",
        "sep=;\nQuery Text;Duration (s)\n@;1,5\n\n",
        "Slow queries\n\nsql\twallTimeMillis\n@\t1500",
        "query_id,state,query,started,end\nq,FINISHED,@,2025-01-31 23:59:59.000 UTC,2025-02-01 00:00:00.500 UTC",
        "statement|elapsed\n@|1.50s",
        "text,duration\n@,00:00:01.5",
        "query,wall_time\n@,PT1.5S"
      })
  void readsEachExportInEachEncoding(String csv) throws IOException {
    String text = csv.replace("@", QUOTED);
    for (byte[] bytes :
        List.of(
            text.getBytes(UTF_8),
            ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_8),
            text.getBytes(StandardCharsets.UTF_16),
            text.getBytes(StandardCharsets.UTF_16LE))) {
      assertThat(QueryLog.read(new ByteArrayInputStream(bytes), unmatched).queries())
          .singleElement()
          .satisfies(
              query -> {
                assertThat(query.sql()).isEqualToNormalizingNewlines(SQL);
                assertThat(query.time()).isEqualTo(Duration.ofMillis(1500));
              });
    }
    assertThat(unmatched.reasons()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "7,Total,3,9",
        "Grand Total,,3,9",
        ",,3,9",
        ",Subtotal (etl),3,9",
        ",Average,1.5,n.a.",
        "Total",
        "(2 rows)",
        "--+--+--+--",
        "User,Query,Calls,Duration"
      })
  void aRowThatSumsUpOrDividesOthersIsNoQuery(String row) throws IOException {
    assertThat(
            read(
                "User,Query,Calls,Duration\n7,SELECT total,1,3\n" + row + "\n7,SELECT total,2,6\n"))
        .containsExactly(new LoggedStatement("SELECT total", 2, 3, Duration.ofMillis(9)));
    assertThat(unmatched.reasons()).isEmpty();
  }

  @Test
  void aMeanCountsForEachCall() throws IOException {
    assertThat(read("query,calls,mean_exec_time\nSELECT 1,\"1,200\",2.5\n"))
        .containsExactly(new LoggedStatement("SELECT 1", 2, 1200, Duration.ofSeconds(3)));
  }

  @Test
  void splitsAtSemicolonsAndAtLinesThatBeginAStatement() throws IOException {
    String log =
        """
        -- it's a log; of queries
        SELECT ';', a,
        query FROM t; SET x = 1
        SELECT 1
        UNION ALL
        SELECT 2
        WITH a AS (
        SELECT 3)
        SELECT /* ; */ 4
        """;
    assertThat(read(log)).extracting(LoggedStatement::line).containsExactly(2L, 4L, 7L);
    assertThat(unmatched.reasons())
        .extracting(UnmatchedStatements.Reason::why)
        .containsExactly("not a query");
  }

  @Test
  void keepsTheHotQueryOfALongLogAndCountsTheRest() throws IOException {
    String log =
        IntStream.range(0, 6_000)
            .mapToObj(i -> "SELECT c%d FROM t;\nSELECT hot FROM t WHERE a = %d;\n".formatted(i, i))
            .collect(joining());
    List<LoggedStatement> kept = read(log);

    assertThat(kept).hasSizeLessThan(5_000);
    assertThat(
            kept.stream()
                .filter(query -> query.sql().contains("hot"))
                .mapToLong(LoggedStatement::calls)
                .sum())
        .isEqualTo(6_000);
    assertThat(
            kept.stream().mapToLong(LoggedStatement::calls).sum()
                + unmatched.reasons().get(0).total().calls())
        .isEqualTo(12_000);
  }

  @Test
  void namesTheFault() {
    Map.of(
            " \n",
            "is empty",
            "\"q1\",\"SELECT 1\",\"15\"",
            "neither SQL statements nor CSV with a header",
            "query,duration\nSELECT 1,5\nSELECT 2,soon",
            "line 3 of the log has 'soon' in column duration",
            "query,calls\n\"SELECT 1,5\n",
            "line 2 of the log starts a row whose double quotes",
            "SELECT '" + "a\n".repeat(2_100_000),
            "is a quote left open")
        .forEach((log, cause) -> assertThatThrownBy(() -> read(log)).hasMessageContaining(cause));
  }

  private List<LoggedStatement> read(String log) throws IOException {
    return QueryLog.read(new ByteArrayInputStream(log.getBytes(UTF_8)), unmatched).queries();
  }
}
