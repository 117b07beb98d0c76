package dev.quern.connector.duckdb.files;

import dev.quern.connector.duckdb.json.JsonScanner;
import dev.quern.connector.duckdb.json.JsonShape;
import dev.quern.model.error.QuernException;
import dev.quern.warehouse.config.ReadOptions;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One version of a JSON file, scanned once, and its clean copy if the engine needs one. */
record JsonFile(DataFile file, JsonShape shape, long rows, @Nullable Path copy) {
  static JsonFile scan(
      DataFile file, ReadOptions options, CopyFolder folder, MetadataQueries engine) {
    JsonScanner.Result found =
        file.reading(
            () -> JsonScanner.scan(file.path(), file.name(), options, engine::checkRunning));
    Path copy = found.tidy() || found.rows() == 0 ? null : file.reading(folder::newFile);
    JsonFile json = new JsonFile(file, found.shape(), found.rows(), copy);
    try {
      return file.reading(() -> json.prepare(options, engine));
    } catch (QuernException e) {
      json.discard();
      throw e;
    }
  }

  FileContents contents(JsonScan table) {
    return new FileContents(file, table.fields(), rows, table, literal(), "");
  }

  void discard() {
    if (copy != null) {
      CopyFolder.delete(copy);
    }
  }

  private JsonFile prepare(ReadOptions options, MetadataQueries engine) throws IOException {
    if (copy != null) {
      JsonScanner.copy(file.path(), copy, options, engine::checkRunning);
    }
    // One parser checked the file and another will read it, so they must find the same rows.
    if (rows > 0
        && engine.count(
                "SELECT count(*) FROM read_ndjson_objects("
                    + literal()
                    + ", hive_partitioning = false)")
            != rows) {
      throw file.unreadable("its line ends leave unclear where rows end");
    }
    return this;
  }

  private String literal() {
    return copy == null ? file.literal() : DataFile.literal(copy);
  }
}
