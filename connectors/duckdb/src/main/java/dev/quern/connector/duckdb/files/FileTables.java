package dev.quern.connector.duckdb.files;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.config.ReadOptions;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The source tables of a project. Safe for concurrent use. */
public final class FileTables {
  private static final int ATTEMPTS = 3;

  /** How DuckDB's Parquet reader reports bad bytes, without saying in which file. */
  private static final Pattern UNDECODABLE =
      Pattern.compile(
          "(?i)parquet|don't know what type|TProtocol|decompress|out of buffer|corrupt");

  private final DataFolder folder;
  private final Map<TableName, ReadOptions> options;
  private final CopyFolder copies;
  private final Map<TableName, FileTable> tables = new ConcurrentHashMap<>();

  /** The snapshots that somebody still holds, and so may be reading. */
  private final Set<FileSnapshot> inUse =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  public FileTables(Path projectDir, Map<TableName, ReadOptions> options, CopyFolder copies) {
    this.options = options;
    this.copies = copies;
    this.folder = new DataFolder(projectDir.toAbsolutePath().normalize());
  }

  /** A table as it is now, or empty if it is not there, or has no files and never had any. */
  public Optional<Snapshot> pin(TableName table, MetadataQueries engine) {
    for (int attempt = 1; ; attempt++) {
      try {
        return pinOnce(table, engine);
      } catch (QuernException e) {
        if (e.code() != ErrorCode.SOURCE_CHANGED || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private Optional<Snapshot> pinOnce(TableName table, MetadataQueries engine) {
    FileListing listing = folder.list(table).orElse(null);
    if (listing == null || (listing.files().isEmpty() && !tables.containsKey(table))) {
      return Optional.empty();
    }
    Optional<FileSnapshot> snapshot =
        tables
            .computeIfAbsent(
                table,
                name -> new FileTable(name, options.getOrDefault(name, ReadOptions.NONE), copies))
            .at(listing, engine);
    snapshot.ifPresent(inUse::add);
    return snapshot.map(Snapshot.class::cast);
  }

  /** Throws {@code SOURCE_CHANGED} if a file of the snapshot was rewritten or removed. */
  public void confirm(Snapshot snapshot) {
    ((FileSnapshot) snapshot).files().forEach(DataFile::confirm);
  }

  /**
   * The failure of a statement, put down to a file where one that it read changed or is damaged.
   */
  public QuernException explain(String sql, QuernException failure, MetadataQueries engine) {
    List<DataFile> read =
        List.copyOf(inUse).stream()
            .filter(snapshot -> snapshot.isReadBy(sql))
            .flatMap(snapshot -> snapshot.files().stream())
            .toList();
    try {
      read.forEach(DataFile::confirm);
    } catch (QuernException changed) {
      return changed;
    }
    String message = failure.getMessage();
    if (copies.hasLost(message)) {
      List.copyOf(inUse).stream()
          .filter(snapshot -> snapshot.isReadBy(sql))
          .forEach(snapshot -> tables.remove(snapshot.table()));
      return new QuernException(
          ErrorCode.SOURCE_CHANGED, "a file's copy in .quern was deleted; read again", failure);
    }
    if (message.startsWith(DataFile.UNREADABLE)) {
      return new QuernException(ErrorCode.UNREADABLE_SOURCE, message, failure);
    }
    for (DataFile file : read) {
      if (message.contains(PathText.of(file.path()))) {
        return file.unreadable(file.shorten(message));
      }
    }
    if (!UNDECODABLE.matcher(message).find()) {
      return failure;
    }
    return read.stream()
        .filter(file -> file.format() == FileType.PARQUET && ParquetScan.isDamaged(file, engine))
        .findFirst()
        .map(file -> file.unreadable("its contents are damaged"))
        .orElse(failure);
  }

  public List<TableName> near(TableName table) {
    return folder.tablesNear(table);
  }
}
