package dev.quern.connector.duckdb.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.table.TableName;
import dev.quern.testing.WarehouseContract;
import dev.quern.warehouse.Change;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests folders with commit logs, and those that a job is writing to. */
class WritersTest extends ProjectFixture {
  private static final String JOB = "-2a63c1fa-68b7-42ea-9652-39aa79a3e360-c000.csv";

  @ParameterizedTest
  @CsvSource({
    "_delta_log/00000000000000000000.json, Delta",
    "k=1/_delta_log/00000000000000000000.json, Delta",
    "metadata/v1.metadata.json, Iceberg",
    ".hoodie/hoodie.properties, Hudi",
    "base_0000002/000000_0, Hive",
    "k=1/delete_delta_0000002_0000002_0000/bucket_00000, Hive",
    "snapshot/snapshot-1, Paimon",
    "_versions/1.manifest, Lance",
    "_started_7, Databricks"
  })
  void aCommitLogIsRefusedByName(String marker, String format) throws IOException {
    parquet("t/part-00000-tid-7-a.parquet", "1 AS n");
    write("t/" + marker, "");

    assertUnreadable("data/t", format);
  }

  @Test
  void soIsAPartOfSuchATable() throws IOException {
    parquet("t/data/a.parquet", "1 AS n");
    write("t/metadata/v1.metadata.json", "{}");

    WarehouseContract.assertFails(
        ErrorCode.UNREADABLE_SOURCE, () -> session.pin(TableName.of("t", "data")), "Iceberg");
  }

  @Test
  void aDatabricksExportIsReadUntilItHasDeadFiles() throws IOException {
    write("t/a.csv", "n\n1\n");
    write("t/_committed_1", "{\"added\": [\"a.csv\"], \"removed\": []}");
    assertThat(rows()).containsExactly("1");

    write("t/b.csv", "n\n2\n");
    write("t/_committed_2", "{\"added\": [\"b.csv\"], \"removed\": [\"a.csv\"]}");
    assertUnreadable("Databricks");
  }

  @Test
  void sparksLogSaysWhichFilesCount() throws IOException {
    write("t/k=a b%3A0/1.csv", "n\n1\n");
    write("t/k=c/2.csv", "n\n2\n");
    write("t/k=c/retried.csv", "n\n2\n");
    Path third = write("t/k=c/3.csv", "n\n4\n");
    batch("8", "k=c/retried.csv");
    batch("9.compact", "k=a%20b%253A0/1.csv", "k=c/2.csv");
    assertThat(rows()).containsExactly("1|a b:0", "2|c");
    String checkpoint = session.pin(T).checkpoint();

    batch("10", "k=c/3.csv");
    assertThat(rows()).containsExactly("1|a b:0", "2|c", "4|c");
    assertThat(session.changes(session.pin(T), checkpoint)).isInstanceOf(Change.Appended.class);

    Files.delete(third);
    assertUnreadable("k=c/3.csv", "not there");
    batch("12");
    assertUnreadable("batch 11 is missing");
  }

  @Test
  void sparksLogCannotLeadOutOfTheFolder() throws IOException {
    write("secret.csv", "n\n1\n");
    batch("0", "..%2Fsecret.csv");

    assertUnreadable("not there");
  }

  @Test
  void anOverwriteIsAnErrorUntilItIsCommitted() throws IOException {
    Path pending = write("t/_temporary/0/task_1/part-00001" + JOB, "n\n2\n");
    assertUnreadable("data/t", "only _temporary");

    write("t/part-00000" + JOB, "n\n1\n");
    assertUnreadable("only a part");

    Files.move(pending, data.resolve("t/part-00001" + JOB));
    write("t/_SUCCESS", "");
    assertThat(rows()).containsExactly("1", "2");
  }

  @Test
  void anAppendLeavesTheOldFilesReadable() throws IOException {
    write("t/part-00000-old.csv", "n\n1\n");
    write("t/_temporary/0/task_0/part-00000" + JOB, "n\n2\n");

    assertThat(rows()).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"_temporary", "k=2/_temporary", ".spark-staging-1"})
  void aPartitionBeingOverwrittenIsNotLeftOut(String staging) throws IOException {
    write("t/k=1/a.csv", "n\n1\n");
    Path old = write("t/k=2/a.csv", "n\n2\n");
    assertThat(rows()).hasSize(2);

    Files.delete(old);
    write("t/" + staging + "/0/b.csv", "n\n3\n");
    assertUnreadable("data/t", "under way");
  }

  @Test
  void norIsAFileThatWasEmptiedToBeWrittenAgain() throws IOException {
    write("t/a.csv", "n\n1\n");
    write("t/b.csv", "n\n2\n");
    assertThat(rows()).hasSize(2);

    write("t/b.csv", "");
    assertUnreadable("data/t/b.csv", "under way");
  }

  private void batch(String name, String... files) throws IOException {
    write(
        "t/_spark_metadata/" + name,
        Stream.of(files)
            .map(file -> "\n{\"path\":\"s3a://lake/env=prod/" + file + "\",\"action\":\"add\"}")
            .collect(joining("", "v1", "")));
  }
}
