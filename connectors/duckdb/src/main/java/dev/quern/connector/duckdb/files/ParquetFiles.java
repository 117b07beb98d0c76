package dev.quern.connector.duckdb.files;

import static java.util.stream.Collectors.joining;

import dev.quern.connector.duckdb.files.FileColumn.Origin;
import dev.quern.connector.duckdb.folder.FileType;
import dev.quern.connector.duckdb.folder.PathText;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.model.table.DataType.Kind;
import dev.quern.warehouse.config.FileOptions;
import dev.quern.warehouse.format.DataFile;
import dev.quern.warehouse.jdbc.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds what the columns of a table's Parquet files mean, which is not always what DuckDB reads.
 */
final class ParquetFiles {
  private static final int BATCH = 64;

  private final FileOptions options;

  /** Caches the columns as the engine reads them, since most files of a table share one schema. */
  private final Map<List<ParquetFooter.Element>, List<FileColumn>> described = new HashMap<>();

  private final Map<ParquetScan, ParquetScan> scans = new HashMap<>();
  private List<DataFile> upcoming = List.of();
  private Map<String, ParquetFooter> footers = new HashMap<>();

  ParquetFiles(FileOptions options) {
    this.options = options;
  }

  /** Says which files will be described next, in order, so that their footers are read together. */
  void expect(List<DataFile> files) {
    upcoming = files;
    footers = new HashMap<>();
  }

  FileContents describe(DataFile file, MetadataQueries engine) {
    if (FileType.of(file.name()).isEmpty()
        && !FileErrors.reading(file, () -> FileType.startsAsParquet(file.path()))) {
      throw file.unreadable(
          "it is not Parquet, and its name ends in none of "
              + FileType.endings().skip(1).collect(joining(", "))
              + "; rename or convert it, or start its name with _ to leave it out");
    }
    ParquetFooter footer = footer(file, engine);
    List<FileColumn> read =
        described.computeIfAbsent(footer.schema(), unused -> asRead(file, engine));
    List<ParquetColumn> columns = ParquetColumn.allOf(footer, read);
    List<FileColumn> fields = new ArrayList<>();
    Map<String, ParquetScan.Source> sources = new HashMap<>();
    for (ParquetColumn column : columns) {
      String sql = Sql.name(column.read().name());
      boolean allNull =
          !column.hasValues().orElseGet(() -> hasRow(file, sql + " IS NOT NULL", engine));
      boolean wallClock = DataType.TIMESTAMP.equals(options.columns().get(column.read().key()));
      StoredValue value = column.value(true, wallClock);
      FileColumn field = column.field(value, Origin.DECLARED);
      if (allNull) {
        field = column.field(value, Origin.ALL_NULL);
      } else if (column.fault().isPresent()) {
        field = field.failing(FileErrors.columnFault(file, column.fault().get()));
      } else if (column.hasBytes()) {
        if (hasRow(
            file, sql + " IS NOT NULL AND try(" + value.as(sql, field) + ") IS NULL", engine)) {
          value = column.value(false, wallClock);
        }
        field = column.field(value, value.type().is(Kind.TEXT) ? Origin.BYTES : Origin.DECLARED);
      }
      fields.add(field);
      sources.put(
          field.key(), new ParquetScan.Source(field.name(), value, column.hasFalseStatistics()));
    }
    ParquetScan scan =
        new ParquetScan(footer.schema(), sources, !footer.writer().startsWith("DuckDB"));
    String path = ScanSql.literal(file.path());
    return new FileContents(
        file, fields, footer.rows(), scans.computeIfAbsent(scan, same -> same), path, "", Map.of());
  }

  private ParquetFooter footer(DataFile file, MetadataQueries engine) {
    String path = PathText.of(file.path());
    int index = footers.containsKey(path) ? -1 : upcoming.indexOf(file);
    if (index >= 0) {
      try {
        footers =
            ParquetFooter.read(
                upcoming.subList(index, Math.min(index + BATCH, upcoming.size())), engine);
      } catch (QuernException oneIsBroken) {
        // Falls back to reading the footers one by one, so that the right file is blamed.
        upcoming = List.of();
      }
    }
    ParquetFooter footer = footers.remove(path);
    return footer != null
        ? footer
        : ParquetFooter.read(List.of(file), engine).values().iterator().next();
  }

  private static boolean hasRow(DataFile file, String condition, MetadataQueries engine) {
    String sql = "SELECT count(*) FROM (SELECT 1 FROM %s WHERE %s LIMIT 1)";
    return engine.count(sql.formatted(ParquetScan.read(file), condition)) > 0;
  }

  private static List<FileColumn> asRead(DataFile file, MetadataQueries engine) {
    String describe =
        "SELECT column_name, column_type FROM (DESCRIBE FROM " + ParquetScan.read(file) + ")";
    return engine.lookUp(describe).stream()
        .map(row -> FileColumn.declared(row.text(0), row.text(1)))
        .toList();
  }
}
