package dev.quern.connector.duckdb.files;

import dev.quern.connector.duckdb.json.JsonScanner;
import dev.quern.connector.duckdb.json.JsonShape;
import dev.quern.model.error.QuernException;
import dev.quern.warehouse.config.FileOptions;
import dev.quern.warehouse.format.DataFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One version of a JSON file, which is scanned once, with a clean copy if the engine needs one. */
record JsonFile(DataFile file, JsonShape shape, long rows, @Nullable Path copy) {
  static JsonFile scan(
      DataFile file, FileOptions options, CopyFolder folder, MetadataQueries engine) {
    JsonScanner.Result found =
        FileErrors.reading(
            file, () -> JsonScanner.scan(file.path(), file.name(), options, engine::checkRunning));
    Path copy =
        found.tidy() || found.rows() == 0 ? null : FileErrors.reading(file, folder::newFile);
    JsonFile json = new JsonFile(file, found.shape(), found.rows(), copy);
    try {
      return FileErrors.reading(file, () -> json.prepare(options, engine));
    } catch (QuernException e) {
      json.discard();
      throw e;
    }
  }

  FileContents contents(JsonScan table) {
    return new FileContents(file, table.fields(), rows, table, literal(), "", Map.of());
  }

  void discard() {
    if (copy != null) {
      CopyFolder.delete(copy);
    }
  }

  private JsonFile prepare(FileOptions options, MetadataQueries engine) throws IOException {
    if (copy != null) {
      JsonScanner.copy(file.path(), copy, options, engine::checkRunning);
    }
    // One parser checked the file and another will read it, so they must find the same rows.
    String count = "SELECT count(*) FROM read_ndjson_objects(%s, hive_partitioning = false)";
    if (rows > 0 && engine.count(count.formatted(literal())) != rows) {
      throw file.unreadable("its line ends leave unclear where rows end");
    }
    return this;
  }

  private String literal() {
    return copy == null ? ScanSql.literal(file.path()) : ScanSql.literal(copy);
  }
}
