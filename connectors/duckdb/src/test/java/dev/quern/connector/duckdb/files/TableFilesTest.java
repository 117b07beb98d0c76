package dev.quern.connector.duckdb.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.testing.WarehouseContract;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Snapshot;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableFilesTest extends ProjectFixture {
  @Test
  void findsFilesAtAnyDepthIgnoringCaseAndHiddenNames() throws IOException {
    write("T/a.CSV", "n\n1\n");
    parquet("T/deep/er/b.parquet", "2 AS n");
    for (String ignored :
        List.of(
            ".c.csv",
            "_c.csv",
            "_tmp/c.csv",
            ".git/c.csv",
            "c.csv.tmp",
            "README.md",
            "a.CSV:Zone.Identifier")) {
      write("T/" + ignored, "n\n9\n");
    }

    assertThat(rows()).containsExactly("1", "2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a*", "a?", "a[b]", "[a]b", "**", "it's \"a\" b", "a\nb", "{a,b}"})
  void readsPathsLiterally(String name) throws IOException {
    write("t/" + name + "/" + name + ".csv", "n\n1\n");
    Files.move(parquet("x.parquet", "2 AS n"), data.resolve("t/" + name + "/" + name + ".parquet"));
    Snapshot snapshot = session.pin(T);
    write("t/ab/ab.csv", "n\n9\n");
    parquet("t/ab/ab.parquet", "9 AS n");

    assertThat(rows(snapshot.relation(), snapshot)).containsExactly("1", "2");
    assertThat(session.changes(session.pin(T), snapshot.checkpoint()))
        .isInstanceOf(Change.Appended.class);
  }

  @Test
  void aNameCannotLeaveTheDataFolder() throws IOException {
    write("t/a.csv", "n\n1\n");
    write("../secret.csv", "n\n1\n");

    assertThat(
            List.of(
                TableName.of("..", "secret"),
                TableName.of("../secret"),
                TableName.of("t/../../secret"),
                TableName.of(""),
                TableName.of("."),
                TableName.of()))
        .allSatisfy(name -> assertThat(warehouse.columns(name)).isEmpty());
  }

  @Test
  void aFileAndAFolderOfOneNameAreAmbiguous() throws IOException {
    write("t/a.csv", "n\n1\n");
    write("t.csv", "n\n2\n");

    assertUnreadable("data/t or data/t.csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"b.csv.zst", "b.orc", "b.txt", "b.xlsx", "000001_0", "a.csv.bak"})
  void dataInAnotherFormatIsNotSkippedInSilence(String name) throws IOException {
    write("t/a.csv", "n\n1\n");
    write("t/" + name, "n\n2\n");

    assertUnreadable("data/t/" + name);
  }

  @Test
  void parquetIsKnownByItsBytes() throws IOException {
    parquet("t/000000_0", "1 AS n");
    parquet("t/b.pq", "2 AS n");
    parquet("t/c.r", "3 AS n");
    write("t/d.r", "PAR1 <- 4");
    write("t/000001_0", "");

    assertThat(rows()).containsExactly("1", "2", "3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"b.part", "a.parquet.tmp", "b.parquet._COPYING_"})
  void wholeParquetUnderAnUnfinishedNameIsNeitherCountedNorLeftOut(String name) throws IOException {
    byte[] whole = Files.readAllBytes(parquet("t/a.parquet", "1 AS n"));
    Path file = Files.write(data.resolve("t/" + name), Arrays.copyOf(whole, whole.length - 1));
    assertThat(rows()).containsExactly("1");

    Files.write(file, whole);
    assertUnreadable("data/t/" + name, "unfinished");

    Files.move(file, data.resolve("t/b.parquet"));
    assertThat(rows()).containsExactly("1", "1");
  }

  @Test
  void aFileThatIsAboutToBeRenamedIsNoError() throws IOException {
    parquet("t/a.parquet", "1 AS n");
    assertThat(rows()).containsExactly("1");
    File file = parquet("t/b.parquet.tmp", "2 AS n").toFile();
    var renamed =
        CompletableFuture.supplyAsync(
            () -> file.renameTo(data.resolve("t/b.parquet").toFile()),
            CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS));

    assertThat(rows()).startsWith("1");
    assertThat(renamed.join()).isTrue();
    assertThat(rows()).containsExactly("1", "2");
  }

  @Test
  void textIsNotLeftOutForGoodUnderAnUnfinishedName() throws IOException {
    write("t/a.csv", "n\n1\n");
    Files.setLastModifiedTime(write("t/b.csv.part", "n\n2\n"), FileTime.fromMillis(0));

    assertUnreadable("data/t/b.csv.part", "unfinished");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          1.1 1.10; text; 1.1 1.10
          1.9 1.10; text; 1.9 1.10
          1.50 2.25; decimal(18,2); 1.50 2.25
          1.0 2.25; decimal(18,2); 1.00 2.25
          1 +1; text; 1 +1
          +491701 +4930; text; +491701 +4930
          0 -0; text; 0 -0
          1e3 1000; text; 1e3 1000
          inf nan; text; inf nan
          true false; boolean; true false
          2024-01-01 2024-01-01T00%3A00; text; 2024-01-01 2024-01-01T00:00
          2024-01-01 2024-01-01T10%3A30; timestamp; 2024-01-01T00:00 2024-01-01T10:30
          2024-01-01T01:00:00+01 2024-01-01T02:00:00+0200; text; 2024-01-01T01:00:00+01 2024-01-01T02:00:00+0200
          a%FC a%FD; text; a%FC a%FD
          a NULL; text; a null
          a NULL __HIVE_DEFAULT_PARTITION__; text; a NULL null
          1 NULL __HIVE_DEFAULT_PARTITION__; bigint; 1 null null
          """)
  void foldersThatDifferKeepApart(String folders, String type, String values) throws IOException {
    for (String folder : folders.split(" ", -1)) {
      write("t/_k=" + folder + "/a.csv", "n\n1\n");
    }

    assertThat(columns()).isEqualTo("n bigint, _k " + type);
    assertThat(rows())
        .map(row -> row.substring("1|".length()))
        .containsExactlyInAnyOrder(values.split(" ", -1));
  }

  @Test
  void aFolderNamedNullMeansWhatItsWriterMeant() throws IOException {
    sample("t/k=NULL/a.parquet", "arrow-cases");
    parquet("t/k=NULL/b.parquet", "2 AS n");

    assertThat(select("n || ' ' || (k IS NULL)")).containsExactly("1 false", "2 true");
  }

  @ParameterizedTest
  @ValueSource(strings = {"n", "file_index"})
  void foldersBecomeColumns(String column) throws IOException {
    parquet("t/year=2023/shop=007/a.parquet", "1 AS " + column);
    parquet("t/year=2024/shop=a%2Fb+c's/a.parquet", "1 AS " + column);
    write("t/year=2025/shop=__HIVE_DEFAULT_PARTITION__/a.csv", column + "\n3\n");
    write("t/year=2026/a.csv", column + "\n4\n\n");
    write("t/year=2027/a.csv", column + "\n5\n\n");
    write("t/year=2028/a.csv", column + "\n6\n");

    assertThat(columns()).isEqualTo(column + " integer, year bigint, shop text");
    assertThat(rows())
        .containsExactlyInAnyOrder(
            "1|2023|007",
            "1|2024|a/b+c's",
            "3|2025|null",
            "4|2026|null",
            "5|2027|null",
            "6|2028|null");
    assertThat(
            query(
                "SELECT year FROM " + session.pin(T).relation() + " WHERE year IN (2024, 2028)",
                List.of(DataType.BIGINT)))
        .containsExactly("2024", "2028");
  }

  @Test
  void namesNeedNotBeAsciiWhateverTheLocale() throws IOException {
    write("t/city=Oslo/a.csv", "n\n1\n");
    Path folder = Files.createDirectory(Path.of(URI.create(data.toUri() + "t/city=Z%C3%BCrich")));
    Files.writeString(folder.resolve("a.csv"), "n\n2\n");

    assertThat(rows()).containsExactly("1|Oslo", "2|Zürich");
  }

  @Test
  void parquetTypesBecomePortable() throws IOException {
    parquet(
        "t.parquet",
        "1::TINYINT a, 4000000000::UINTEGER b, 18446744073709551615::UBIGINT c, 0.5::FLOAT d, "
            + "'2024-01-01 00:00:00.123456001'::TIMESTAMP_NS e, 'x'::ENUM('x') f, "
            + "'00000000-0000-0000-0000-000000000001'::UUID g, {'k': 1} h, ['p'] i");

    assertThat(columns())
        .isEqualTo(
            "a integer, b bigint, c decimal(20,0), d double, e timestamp, f text, g text, h struct(\"k\" integer), i text_array");
    assertThat(rows())
        .containsExactly(
            "1|4000000000|18446744073709551615|0.5|2024-01-01T00:00:00.123456|x|00000000-0000-0000-0000-000000000001|{'k': 1}|[p]");
  }

  @Test
  void matchesColumnsByNameAndWidensThem() throws IOException {
    parquet("t/a.parquet", "1 AS id, 1.5 AS amount, DATE '2024-01-01' AS seen");
    write("t/b.csv", "AMOUNT,code,Id,seen\n10.25,12,5000000000,2024-01-02 03:04:05\n");
    write("t/c.csv", "code,amount\n007,\n");
    write("t/d.csv", "id,amount\n");
    write("t/e.csv", "");

    assertThat(rows())
        .containsExactly(
            "1|1.50|2024-01-01T00:00|null",
            "5000000000|10.25|2024-01-02T03:04:05|12",
            "null|null|null|007");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'x'", "DATE '2024-01-01'", "0.5::DECIMAL(38,30)", "[1]"})
  void refusesToWidenWithLoss(String value) throws IOException {
    parquet("t/a.parquet", "9007199254740993 AS amount");
    parquet("t/b.parquet", value + " AS amount");

    assertRowsUnreadable("data/t/b.parquet", "'amount'", "data/t/a.parquet");
    assertThat(select("count(*)")).containsExactly("2");
  }

  @Test
  void refusesAFileThatHasNothingInCommon() throws IOException {
    write("t/a.csv", "shop,city\nx,y\n");
    write("t/b.csv", "north,Oslo\nsouth,Rome\n");

    assertUnreadable("data/t/b.csv", "no column in common");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 100})
  void refusesATruncatedParquetFile(int bytesLeft) throws IOException {
    Path file = parquet("t/a.parquet", "1 AS n");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), bytesLeft));

    assertUnreadable("data/t/a.parquet", "not a complete Parquet file");
  }

  @Test
  void namesAParquetFileWithDamagedPages() throws IOException {
    parquet("t/a.parquet", "1 AS n");
    Path file = parquet("t/b.parquet", "range AS n FROM range(1000)");
    byte[] bytes = Files.readAllBytes(file);
    Arrays.fill(bytes, 4, 60, (byte) 0xFF);
    Files.write(file, bytes);

    WarehouseContract.assertFails(ErrorCode.UNREADABLE_SOURCE, this::rows, "data/t/b.parquet");
  }

  @Test
  void columnsAndFiltersReachTheFiles() throws IOException {
    parquet("t/k=1/a.parquet", "range AS n, range AS wanted, 'x' AS unused FROM range(9)");
    parquet("t/k=2/a.parquet", "'x' AS unused, range AS n, range AS wanted FROM range(9)");

    String sql = "EXPLAIN SELECT wanted FROM " + session.pin(T).relation() + " WHERE n > 5";
    String plan = query(sql, List.of(DataType.TEXT, DataType.TEXT)).get(0);
    assertThat(plan).contains("Filters: n>5").doesNotContain("unused", "FILTER");
  }
}
