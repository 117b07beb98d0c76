package dev.quern.sql.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LogSplitterTest {
  @Test
  void keepsStatementsAndLinesWholeAcrossBlocks() throws IOException {
    String statement = "SELECT '😀;\nSELECT\n', /* ;\n; */ $$\n;$$";

    assertThat(split((statement + "\n").repeat(30_000)))
        .isEqualTo(
            IntStream.range(0, 30_000).mapToObj(i -> (5 * i + 1) + " " + statement).toList());
  }

  @Test
  void aBadStatementLosesNoOther() throws IOException {
    assertThat(split("SELECT \"\" FROM a;;SELECT \"b\" ((;\nSELECT 'cut;\n  SELECT 4"))
        .containsExactly(
            "1 SELECT \"\" FROM a", "1 SELECT \"b\" ((", "2 SELECT 'cut", "3 SELECT 4");
  }

  private static List<String> split(String log) throws IOException {
    List<String> statements = new ArrayList<>();
    LogSplitter.split(
        new BufferedReader(new StringReader(log)),
        entry -> statements.add(entry.line() + " " + entry.sql()));
    return statements;
  }
}
