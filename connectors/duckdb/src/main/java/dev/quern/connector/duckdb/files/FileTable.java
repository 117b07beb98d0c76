package dev.quern.connector.duckdb.files;

import dev.quern.model.table.TableName;
import dev.quern.warehouse.config.ReadOptions;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One table, which remembers what its files hold so that each version of a file is examined once.
 */
final class FileTable {
  private final TableName name;
  private final ReadOptions options;
  private final FileInspector examiner;
  private volatile @Nullable FileSnapshot latest;

  FileTable(TableName name, ReadOptions options, CopyFolder copies) {
    this.options = options;
    this.examiner = new FileInspector(options, copies);
    this.name = name;
  }

  /** The table as listed; empty if neither these files nor earlier ones show any column. */
  Optional<FileSnapshot> at(FileListing listing, MetadataQueries engine) {
    FileSnapshot last = latest;
    return last != null && last.files().equals(listing.files())
        ? Optional.of(last)
        : examine(listing, engine);
  }

  private synchronized Optional<FileSnapshot> examine(FileListing listing, MetadataQueries engine) {
    List<DataFile> files = listing.files();
    FileSnapshot last = latest;
    if (last != null && last.files().equals(files)) {
      return Optional.of(last);
    }
    listing.checkWhole(last == null ? List.of() : last.contents());
    List<FileContents> contents =
        Partitions.assign(name, examiner.contents(files, engine), options);
    List<FileColumn> columns =
        SchemaMerger.of(contents, last == null ? List.of() : last.fields(), options);
    if (columns.isEmpty()) {
      if (!files.isEmpty()) {
        throw files.get(0).unreadable("it is empty, and so names no columns");
      }
      return Optional.empty();
    }
    FileSnapshot snapshot = new FileSnapshot(name, columns, contents, options);
    latest = snapshot;
    return Optional.of(snapshot);
  }
}
