package dev.quern.connector.duckdb.files;

import dev.quern.connector.duckdb.csv.CsvColumn;
import dev.quern.connector.duckdb.csv.CsvProfile;
import dev.quern.connector.duckdb.csv.CsvScanner;
import dev.quern.connector.duckdb.csv.CsvSchemaInference;
import dev.quern.connector.duckdb.files.FileColumn.Origin;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.config.FileOptions;
import dev.quern.warehouse.format.DataFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One version of a CSV file, which is scanned once, with a clean copy if the engine needs one. */
final class CsvFile {
  private final DataFile file;
  private final FileOptions options;
  private final CsvProfile profile;
  private final CopyFolder folder;

  /** An earlier snapshot may still be reading an earlier copy, so all are kept. */
  private final Map<List<String>, FileContents> readings = new HashMap<>();

  private final List<Path> copies = new ArrayList<>();

  CsvFile(DataFile file, FileOptions options, CopyFolder folder, MetadataQueries engine) {
    this.file = file;
    this.options = options;
    this.folder = folder;
    this.profile =
        FileErrors.reading(file, () -> CsvScanner.scan(file.path(), options, engine::checkRunning));
  }

  CsvProfile profile() {
    return profile;
  }

  FileContents contents(CsvSchemaInference table, MetadataQueries engine) {
    List<CsvColumn> columns = FileErrors.reading(file, () -> table.of(profile));
    return readings.computeIfAbsent(
        columns.stream()
            .map(column -> column.type() + " " + column.variant() + " " + column.fault())
            .toList(),
        unused -> FileErrors.reading(file, () -> prepare(columns, engine)));
  }

  void discard() {
    copies.forEach(CopyFolder::delete);
  }

  private FileContents prepare(List<CsvColumn> columns, MetadataQueries engine) throws IOException {
    List<FileColumn> fields = new ArrayList<>();
    List<String> keys = new ArrayList<>();
    Set<String> bigints = new HashSet<>();
    for (CsvColumn column : columns) {
      String key = column.name().toLowerCase(Locale.ROOT);
      keys.add(key);
      String fault = column.fault();
      if (!key.isEmpty()) {
        Origin origin = options.columns().containsKey(key) ? Origin.DECLARED : Origin.INFERRED;
        fields.add(
            FileColumn.of(column.name(), column.type(), origin)
                .failing(fault == null ? null : FileErrors.columnFault(file, fault)));
      }
      if (column.type().equals(DataType.BIGINT)) {
        bigints.add(key);
      }
    }
    boolean clean = profile.isClean(columns);
    CsvScan scan =
        new CsvScan(clean ? profile.delimiter() : ',', keys, bigints, profile.hasQuotedEmpty());
    String literal = clean ? ScanSql.literal(file.path()) : copy(columns, engine);
    // One parser checked the file and another will read it, so they must find the same rows.
    if (profile.rows() > 0
        && engine.count("SELECT count(*) FROM " + scan.from(literal, List.of()))
            != profile.rows()) {
      throw file.unreadable("its quotes or line ends leave unclear where rows end");
    }
    String reading =
        columns.stream()
            .map(column -> String.valueOf(column.variant()))
            .collect(Collectors.joining());
    return new FileContents(
        file,
        fields,
        profile.rows(),
        scan,
        literal,
        reading.matches("0*") ? "" : reading,
        Map.of());
  }

  private String copy(List<CsvColumn> columns, MetadataQueries engine) throws IOException {
    Path copy = folder.newFile();
    copies.add(copy);
    profile.writeCleanCopy(file.path(), columns, copy, engine::checkRunning);
    return ScanSql.literal(copy);
  }
}
