package dev.quern.connector.duckdb.files;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.config.FileOptions;
import dev.quern.warehouse.format.DataFile;
import dev.quern.warehouse.format.FileInspector.Inspection;
import dev.quern.warehouse.format.TableFormat;
import dev.quern.warehouse.format.TableLocation;
import dev.quern.warehouse.format.TableVersion;
import java.util.List;
import java.util.Optional;

/** One table: its format's handle, and what DuckDB has found in its files so far. */
final class FileTable {
  private final TableFormat format;
  private final TableFormat.TableHandle handle;
  private final FileOptions options;

  @GuardedBy("this")
  private final FileContentsCache cache;

  @GuardedBy("this")
  private List<FileColumn> lastColumns = List.of();

  FileTable(TableFormat format, FileOptions options, CopyFolder copies) {
    this.format = format;
    this.handle = format.newHandle();
    this.options = options;
    this.cache = new FileContentsCache(options, copies);
  }

  boolean isIn(TableFormat other) {
    return format.equals(other);
  }

  Optional<TableVersion> pin(TableLocation location, MetadataQueries engine) {
    return handle.pin(location, files -> inspect(location.table(), files, engine));
  }

  private synchronized Optional<Inspection> inspect(
      TableName name, List<DataFile> files, MetadataQueries engine) {
    List<FileContents> contents = Partitions.assign(name, cache.contents(files, engine), options);
    List<FileColumn> columns = SchemaMerger.of(contents, lastColumns, options);
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    lastColumns = columns;
    return Optional.of(new InspectedFiles(columns, contents, options));
  }
}
