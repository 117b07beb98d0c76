package dev.quern.connector.duckdb.files;

import com.google.common.collect.Maps;
import dev.quern.connector.duckdb.csv.CsvSchemaInference;
import dev.quern.connector.duckdb.folder.FileType;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.warehouse.config.FileOptions;
import dev.quern.warehouse.format.DataFile;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds what a table's files hold, examining each version of a file once even if it is broken. */
final class FileContentsCache {
  private final FileOptions options;
  private final CopyFolder copies;
  private final ParquetFiles parquetFiles;
  private final Map<DataFile, FileContents> parquet = new HashMap<>();
  private final Map<DataFile, JsonFile> json = new HashMap<>();
  private final Map<DataFile, CsvFile> csv = new HashMap<>();
  private final Map<DataFile, String> broken = new HashMap<>();

  FileContentsCache(FileOptions options, CopyFolder copies) {
    this.options = options;
    this.copies = copies;
    this.parquetFiles = new ParquetFiles(options);
  }

  List<FileContents> contents(List<DataFile> files, MetadataQueries engine) {
    forgetAllBut(Set.copyOf(files));
    CsvSchemaInference table =
        new CsvSchemaInference(
            having(FileType.CSV, files).map(file -> csv(file, engine).profile()).toList(), options);
    JsonScan objects =
        JsonScan.of(
            having(FileType.JSON, files).map(file -> json(file, engine).shape()).toList(), options);
    parquetFiles.expect(
        having(FileType.PARQUET, files)
            .filter(file -> !parquet.containsKey(file) && Files.isRegularFile(file.path()))
            .toList());
    return files.stream()
        .map(
            file ->
                switch (FileType.of(file)) {
                  case CSV -> examine(file, () -> csv(file, engine).contents(table, engine));
                  case JSON -> json(file, engine).contents(objects);
                  case PARQUET ->
                      parquet.computeIfAbsent(
                          file, unused -> examine(file, () -> parquetFiles.describe(file, engine)));
                })
        .toList();
  }

  private static Stream<DataFile> having(FileType format, List<DataFile> files) {
    return files.stream().filter(file -> FileType.of(file) == format);
  }

  private JsonFile json(DataFile file, MetadataQueries engine) {
    return json.computeIfAbsent(
        file, unused -> examine(file, () -> JsonFile.scan(file, options, copies, engine)));
  }

  private CsvFile csv(DataFile file, MetadataQueries engine) {
    return csv.computeIfAbsent(
        file, unused -> examine(file, () -> new CsvFile(file, options, copies, engine)));
  }

  private void forgetAllBut(Set<DataFile> present) {
    Maps.filterKeys(csv, file -> !present.contains(file)).values().forEach(CsvFile::discard);
    Maps.filterKeys(json, file -> !present.contains(file)).values().forEach(JsonFile::discard);
    json.keySet().retainAll(present);
    csv.keySet().retainAll(present);
    parquet.keySet().retainAll(present);
    broken.keySet().retainAll(present);
  }

  private <T> T examine(DataFile file, Supplier<T> step) {
    String known = broken.get(file);
    if (known != null) {
      throw new QuernException(ErrorCode.UNREADABLE_SOURCE, known);
    }
    try {
      if (!Files.isRegularFile(file.path())) {
        throw file.unreadable("it is not an ordinary file");
      }
      T result = step.get();
      file.confirm();
      return result;
    } catch (QuernException e) {
      file.confirm();
      // Only a fault of the file itself is remembered. One of the disk or the engine may pass, and
      // so may one that involves other files.
      if (e.code() == ErrorCode.UNREADABLE_SOURCE
          && e.getCause() == null
          && !csv.containsKey(file)) {
        broken.put(file, e.getMessage());
      }
      throw switch (e.code()) {
        case CANCELLED, WAREHOUSE_UNAVAILABLE, UNREADABLE_SOURCE -> e;
        default -> file.unreadable(cause(file, e.getMessage()));
      };
    }
  }

  private static String cause(DataFile file, String engineMessage) {
    return engineMessage.contains("magic bytes") || engineMessage.contains("too small to be")
        ? "it is not a complete Parquet file; it may be cut short or still being written"
        : FileErrors.shorten(file, engineMessage);
  }
}
