package dev.quern.connector.duckdb.files;

import com.google.common.collect.MapMaker;
import dev.quern.connector.duckdb.folder.DataFolder;
import dev.quern.connector.duckdb.folder.FileType;
import dev.quern.connector.duckdb.folder.PathText;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Retry;
import dev.quern.model.error.SourceChangedException;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.config.FileOptions;
import dev.quern.warehouse.format.DataFile;
import dev.quern.warehouse.format.TableFormat;
import dev.quern.warehouse.format.TableFormats;
import dev.quern.warehouse.format.TableLocation;
import dev.quern.warehouse.format.TableVersion;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Pins the source tables of a project, each through its table format. Safe for concurrent use. */
public final class FileTables {
  private static final int ATTEMPTS = 3;

  /** Matches the errors by which DuckDB reports bad Parquet without naming the file. */
  private static final Pattern UNDECODABLE =
      Pattern.compile(
          "(?i)parquet|don't know what type|TProtocol|decompress|out of buffer|corrupt");

  private final DataFolder folder;
  private final Map<TableName, FileOptions> options;
  private final CopyFolder copies;
  private final Map<TableName, FileTable> tables = new ConcurrentHashMap<>();

  /** Holds the versions that somebody still refers to, and so may be reading. */
  private final Set<TableVersion> inUse =
      Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

  public FileTables(Path projectDir, Map<TableName, FileOptions> options, CopyFolder copies) {
    this.options = options;
    this.copies = copies;
    this.folder = new DataFolder(projectDir.toAbsolutePath().normalize());
  }

  /** Returns a table's current version, or empty if it does not exist or has never had files. */
  public Optional<TableVersion> pin(TableName table, MetadataQueries engine) {
    return Retry.onSourceChange(ATTEMPTS, attempt -> pinOnce(table, engine));
  }

  private Optional<TableVersion> pinOnce(TableName table, MetadataQueries engine) {
    Optional<TableVersion> version =
        folder.locate(table).flatMap(location -> tableAt(location).pin(location, engine));
    version.ifPresent(inUse::add);
    return version;
  }

  /** Returns what is known of a table, which is forgotten if it has changed its format. */
  private FileTable tableAt(TableLocation location) {
    TableFormat format = TableFormats.of(location);
    TableName name = location.table();
    FileTable known = tables.get(name);
    if (known != null && !known.isIn(format)) {
      tables.remove(name, known);
    }
    return tables.computeIfAbsent(
        name,
        unused -> new FileTable(format, options.getOrDefault(name, FileOptions.NONE), copies));
  }

  /**
   * Returns the failure of a statement, blamed on a file if one that it read has changed or is
   * damaged.
   */
  public QuernException explain(String sql, QuernException failure, MetadataQueries engine) {
    List<TableVersion> versions =
        inUse.stream()
            .filter(version -> sql.contains(InspectedFiles.tag(version.version())))
            .toList();
    List<DataFile> read = versions.stream().flatMap(version -> version.files().stream()).toList();
    try {
      versions.forEach(TableVersion::confirm);
    } catch (QuernException changed) {
      return changed;
    }
    String message = failure.getMessage();
    if (copies.hasLost(message)) {
      versions.forEach(version -> tables.remove(version.table()));
      return new SourceChangedException("a file's copy in .quern was deleted; read again", failure);
    }
    if (message.startsWith(DataFile.UNREADABLE)) {
      return new QuernException(ErrorCode.UNREADABLE_SOURCE, message, failure);
    }
    for (DataFile file : read) {
      if (message.contains(PathText.of(file.path()))) {
        return file.unreadable(FileErrors.shorten(file, message));
      }
    }
    if (!UNDECODABLE.matcher(message).find()) {
      return failure;
    }
    return read.stream()
        .filter(
            file -> FileType.of(file) == FileType.PARQUET && ParquetScan.isDamaged(file, engine))
        .findFirst()
        .map(file -> file.unreadable("its contents are damaged"))
        .orElse(failure);
  }

  public List<TableName> near(TableName table) {
    return folder.tablesNear(table);
  }
}
