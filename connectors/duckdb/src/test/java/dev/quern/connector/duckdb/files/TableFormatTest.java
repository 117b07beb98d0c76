package dev.quern.connector.duckdb.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.format.DataFile;
import dev.quern.warehouse.format.FileInspector.Inspection;
import dev.quern.warehouse.format.TableFormat;
import dev.quern.warehouse.format.TableLocation;
import dev.quern.warehouse.format.TableVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Plugs in a second format, in which a file named {@code _current} names the one live file. */
class TableFormatTest extends ProjectFixture {
  @Test
  void aFormatThatRecognizesAFolderDecidesWhichFilesAreRead() throws IOException {
    write("t/a.csv", "n\n1\n");
    write("t/b.csv", "n\n2\n");
    assertThat(rows()).containsExactlyInAnyOrder("1", "2");

    write("t/_current", "b.csv");
    assertThat(rows()).containsExactly("2");
  }

  @Test
  void aFormatHasNoChangeFeedUnlessItDeclaresOne() throws IOException {
    write("t/a.csv", "n\n1\n");
    write("t/b.csv", "n\n2\n");
    write("t/_current", "a.csv");
    Snapshot first = session.pin(T);
    assertThat(first.feed()).isEqualTo(Snapshot.Feed.NONE);
    assertThat(session.changes(first, first.checkpoint())).isEqualTo(new Change.None());

    write("t/_current", "b.csv");
    assertThat(session.changes(session.pin(T), first.checkpoint()))
        .isInstanceOf(Change.Untracked.class);
  }

  public static final class PointerFormat implements TableFormat {
    @Override
    public boolean recognizes(TableLocation location) {
      return Files.exists(location.path().resolve("_current"));
    }

    @Override
    public TableHandle newHandle() {
      return (location, engine) -> {
        List<DataFile> files = List.of(current(location));
        return engine.inspect(files).map(found -> new Version(location.table(), files, found));
      };
    }

    private static DataFile current(TableLocation location) {
      try {
        String name = Files.readString(location.path().resolve("_current"));
        return DataFile.stat(location.path().resolve(name), location.name() + "/" + name);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private record Version(TableName table, List<DataFile> files, Inspection found)
      implements TableVersion {
    @Override
    public String version() {
      return files.get(0).stamp();
    }

    @Override
    public String checkpoint() {
      return version();
    }

    @Override
    public List<Column> columns() {
      return found.columns();
    }

    @Override
    public String relation() {
      return found.relation(version());
    }

    @Override
    public TableSize size() {
      return new TableSize(found.files().get(0).rows(), files.get(0).bytes());
    }

    @Override
    public boolean mayChangeWhileRead() {
      return true;
    }
  }
}
