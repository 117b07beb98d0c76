package dev.quern.connector.duckdb.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.quern.model.table.DataType;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class AmbiguousCsvTest extends ProjectFixture {
  static Stream<Arguments> doubts() {
    return Stream.of(
        arguments("a\n01/02/2024\n", "line 2", "date_format: dd/MM/yyyy", "2024-02-01"),
        arguments("a\n1/2/24\n", "line 2", "date_format: M/d/yy", "2024-01-02"),
        arguments(
            "a\n01/02/2024 1:30 PM\n",
            "line 2",
            "timestamp_format: MM/dd/yyyy h:mm a",
            "2024-01-02T13:30"),
        arguments("a;b\n1;17\n2;1.234\n", "line 3", "decimal: ','", "1|17 2|1234"),
        arguments("a,b\n1,\"1,234\"\n", "line 2", "decimal: '.'", "1|1234"),
        arguments("a\n1\n2\nsoon\n3\n", "line 4", "columns: {A: text}", "1 2 soon 3"),
        arguments("a\n1.5\n2\nsoon\n", "line 4", "null_values: soon", "1.5 2.0 null"),
        arguments("a,b;c\n1,2;3\n", "line 1", "delimiter: ','", "1|2;3"),
        arguments("a,b\n1,2\n3,4\nEnd of report\n", "line 4", "footer_rows: 1", "1|2 3|4"),
        arguments("a,b\nx,2\ny,4\n,6\n", "line 4", "footer_rows: 0", "x|2 y|4 null|6"),
        arguments("People\na,b\nx,y\n", "line 2", "header_row: 2", "x|y"));
  }

  @ParameterizedTest
  @MethodSource("doubts")
  void aMessageNamesTheOptionThatSettlesIt(String text, String line, String option, String read)
      throws IOException {
    write("t.csv", text);
    assertRowsUnreadable("data/t.csv", line, option.substring(0, option.indexOf(':')));

    options(option);
    assertThat(String.join(" ", rows())).isEqualTo(read);
  }

  @Test
  void anUnclearEncodingNeedsAnOption() throws IOException {
    Files.write(write("t.csv", ""), "city\nМосква\n".getBytes("windows-1251"));
    assertUnreadable("data/t.csv", "line 2", "encoding");

    options("encoding: windows-1251");
    assertThat(rows()).containsExactly("Москва");
  }

  @Test
  void aStrayValueLeavesOtherColumnsReadable() throws IOException {
    write("t/a.csv", "id,amount\n1,1.5\n");
    write("t/b.csv", "id,amount\n2,pending\n");

    assertRowsUnreadable("data/t/b.csv", "line 2", "'pending'", "'amount'");
    assertThat(
            query(
                "SELECT id FROM (SELECT * FROM " + session.pin(T).relation() + ") WHERE id > 0",
                List.of(DataType.BIGINT)))
        .containsExactly("1", "2");
  }

  @Test
  void aValueThatAStatedTypeWouldRoundIsRefused() throws IOException {
    write("t.csv", "n\n1\n2.5\n");
    options("columns: {n: bigint}");

    assertRowsUnreadable("line 3", "'2.5'", "bigint");
  }

  @Test
  void theWholeTableSettlesDayAndMonth() throws IOException {
    write("t/a.csv", "day,n\n01/02/2024,1.5\n");
    write("t/b.csv", "N;Day\n2,5;01/31/2024\n");
    assertThat(rows()).containsExactly("2024-01-02|1.5", "2024-01-31|2.5");
    String checkpoint = session.pin(T).checkpoint();

    write("t/c.csv", "day,n\n31/01/2024,1.5\n");
    assertRowsUnreadable("data/t/a.csv", "date_format");
    assertThat(session.changes(session.pin(T), checkpoint)).isInstanceOf(Change.Replaced.class);
  }

  @Test
  void optionsArePartOfTheVersion() throws IOException {
    write("t.csv", "day\n01/02/2024\n");
    options("date_format: dd/MM/yyyy");
    Snapshot before = session.pin(T);
    options("date_format: dd/MM/yyyy");
    assertThat(session.pin(T).version()).isEqualTo(before.version());

    options("date_format: MM/dd/yyyy");
    assertThat(session.pin(T).version()).isNotEqualTo(before.version());
    assertThat(session.changes(session.pin(T), before.checkpoint()))
        .isInstanceOf(Change.Unknown.class);
  }

  @Test
  void aRenamedColumnIsRefusedUntilBothAreListed() throws IOException {
    write("t/a.csv", "id,amount\n1,5\n");
    write("t/b.csv", "id,amt\n2,6\n");
    assertRowsUnreadable("data/t/b.csv", "'amt'", "'amount'");
    assertThat(select("sum(id)")).containsExactly("3");

    options("columns: {amount: bigint, amt: bigint}");
    assertThat(rows()).containsExactly("1|5|null", "2|null|6");
  }

  @Test
  void aBrokenFileIsNotScannedAgainUntilItChanges() throws IOException {
    write("t.csv", "a,b\n1,2\n3");
    assertUnreadable("line 3", "still being written");
    // A scan would notice the cancellation.
    session.cancel();
    assertUnreadable("line 3");

    write("t.csv", "a,b\n1,2\n3,4\n");
    session = newSession();
    assertThat(rows()).containsExactly("1|2", "3|4");
  }

  @Test
  void engineMessagesNameNoInternalColumn() throws IOException {
    write("t.csv", "a\nword\n");
    String sql = "SELECT CAST(a AS INTEGER) FROM " + session.pin(T).relation();

    assertThatThrownBy(() -> query(sql, List.of(DataType.INTEGER)))
        .hasMessageContaining("'word'")
        .hasMessageNotContaining("column");
  }
}
