package dev.quern.connector.duckdb.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.table.DataType;
import dev.quern.testing.WarehouseContract;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;

class FileChangesTest extends ProjectFixture {
  @Test
  void anUnchangedTableIsNotExaminedAgain() throws IOException {
    write("t/a.csv", "n\n1\n");

    assertThat(session.pin(T)).isSameAs(session.pin(T));
  }

  @Test
  void newFilesAreAnAppendInTheTablesTypes() throws IOException {
    write("t/k=1/b.csv", "n,note\n1.25,x\n");
    String checkpoint = session.pin(T).checkpoint();
    write("t/k=2/a.csv", "note,n\n,1000\n5,2.5\n");

    Snapshot snapshot = session.pin(T);
    Change.Appended change = (Change.Appended) session.changes(snapshot, checkpoint);
    assertThat(change.added().rows()).isEqualTo(2);
    assertThat(change.description()).contains("data/t/k=2/a.csv");
    assertThat(
            rows("(SELECT * EXCLUDE (\"$part\") FROM " + change.added().relation() + ")", snapshot))
        .containsExactly("1000.00|null|2", "2.50|5|2");
  }

  @Test
  void otherChangesNameTheFile() throws IOException {
    Path file = write("t/a.csv", "n\n1\n");
    String checkpoint = session.pin(T).checkpoint();

    write("t/b.csv", "n\n1.5\n");
    assertThat(session.changes(session.pin(T), checkpoint)).isInstanceOf(Change.Appended.class);
    Files.delete(file.resolveSibling("b.csv"));
    write("t/a.csv", "n\n22\n");
    assertThat(session.changes(session.pin(T), checkpoint))
        .isInstanceOfSatisfying(
            Change.Replaced.class,
            change -> {
              assertThat(change.description()).isEqualTo("data/t/a.csv was rewritten");
              assertThat(change.lostParts()).hasSize(1);
              assertThat(change.added().rows()).isEqualTo(1);
            });
  }

  @Test
  void whatAnEarlierReleaseReadIsReadAgain() throws IOException {
    write("t/a.csv", "n\n1\n");
    Snapshot snapshot = session.pin(T);

    assertThat(
            session.changes(snapshot, snapshot.checkpoint().replaceFirst("files-\\d+", "files-1")))
        .isInstanceOf(Change.Unknown.class);
  }

  @Test
  void aRewriteThatKeepsSizeAndTimeIsSeen() throws IOException {
    Path file = parquet("t.parquet", "1 AS n");
    FileTime time = Files.getLastModifiedTime(file);
    Snapshot before = session.pin(T);
    assertThat(rows()).containsExactly("1");

    Files.write(file, Files.readAllBytes(parquet("other.parquet", "2 AS n")));
    Files.setLastModifiedTime(file, time);

    WarehouseContract.assertFails(
        ErrorCode.SOURCE_CHANGED, () -> session.confirm(List.of(before)), "data/t.parquet");
    assertThat(session.pin(T).version()).isNotEqualTo(before.version());
    assertThat(rows()).containsExactly("2");
  }

  @Test
  void aFailureOnAChangedFileIsASourceChangeInAnySession() throws IOException {
    Path file = write("t.csv", "n\n1\n");
    Snapshot snapshot;
    try (Session other = newSession()) {
      snapshot = other.pin(T);
    }

    write("t.csv", "n\nnot a number\n");
    WarehouseContract.assertFails(
        ErrorCode.SOURCE_CHANGED, () -> rows(snapshot.relation(), snapshot), "data/t.csv");
    String badCast = "SELECT CAST(n AS INTEGER) FROM " + session.pin(T).relation();
    WarehouseContract.assertFails(
        ErrorCode.INVALID_DATA, () -> query(badCast, List.of(DataType.INTEGER)));
    Files.delete(file);
    WarehouseContract.assertFails(
        ErrorCode.SOURCE_CHANGED, () -> rows(snapshot.relation(), snapshot), "removed");
  }

  @Test
  void aTableWithoutValuesOrFilesKeepsItsColumns() throws IOException {
    Path file = write("t/a.csv", "n,day\n1.5,2024-01-01\n");
    String columns = columns();

    write("t/a.csv", "n,day\n");
    assertThat(columns()).isEqualTo(columns);
    Files.delete(file);
    assertUnreadable("data/t", "no files");

    Path success = write("t/_SUCCESS", "");
    assertThat(columns()).isEqualTo(columns);
    assertThat(rows()).isEmpty();
    Files.delete(success);
    Files.delete(file.getParent());
    WarehouseContract.assertFails(ErrorCode.UNKNOWN_TABLE, () -> session.pin(T), "data/t");
  }
}
