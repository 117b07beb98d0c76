package dev.quern.connector.duckdb;

import dev.quern.connector.duckdb.database.DuckDbStatement;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.jdbc.Sql;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Function;

/**
 * Publishes rows as a Parquet file under {@code published}, since no other process can open the
 * embedded database.
 */
record PublishedFile(Path projectDir, TableName name, Function<String, DuckDbStatement> running) {
  private static final String MARK = "quern_published";

  void write(String query, String stamp) {
    Path file = file();
    Path partial = file.resolveSibling("." + file.getFileName() + ".partial");
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS) && !isOwn()) {
      throw new QuernException(
          ErrorCode.INVALID_DEFINITION,
          relative() + " exists, and Quern did not make it; move it, or choose another publish_as");
    }
    String copy =
        "COPY (%s) TO %s (FORMAT parquet, USE_TMP_FILE false, KV_METADATA {%s: %s})"
            .formatted(query, Sql.text(partial.toString()), MARK, Sql.text(stamp));
    try (DuckDbStatement execution = running.apply(copy)) {
      Files.createDirectories(file.getParent());
      try {
        execution.inTransaction(copy, statement -> statement.execute(copy));
        try (FileChannel written = FileChannel.open(partial, StandardOpenOption.WRITE)) {
          written.force(true);
        }
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException failure) {
      throw cannotChange(failure);
    }
  }

  void delete() {
    try {
      if (Files.exists(file()) && isOwn()) {
        Files.delete(file());
      }
    } catch (IOException failure) {
      throw cannotChange(failure);
    }
  }

  boolean hasStamp(String stamp) {
    return Files.exists(file()) && hasMark("value = " + Sql.text(stamp));
  }

  private boolean isOwn() {
    return hasMark("true");
  }

  private boolean hasMark(String condition) {
    // DuckDB takes the path for a pattern, so wildcards go in brackets.
    String literal = file().toString().replaceAll("[\\[*?]", "[$0]");
    String sql =
        "SELECT 1 FROM parquet_kv_metadata(%s) WHERE key = '%s' AND %s"
            .formatted(Sql.text(literal), MARK, condition);
    try (DuckDbStatement execution = running.apply(sql);
        Rows rows = execution.query(sql, List.of(DataType.INTEGER))) {
      return rows.next() != null;
    } catch (QuernException failure) {
      if (failure.code() == ErrorCode.CANCELLED
          || failure.code() == ErrorCode.WAREHOUSE_UNAVAILABLE) {
        throw failure;
      }
      return false;
    }
  }

  private Path file() {
    return projectDir.toAbsolutePath().resolve(relative());
  }

  private String relative() {
    return "published/" + String.join("/", name.parts()) + ".parquet";
  }

  private QuernException cannotChange(IOException cause) {
    return new QuernException(
        ErrorCode.MISSING_PRIVILEGE, "cannot change " + relative() + ": " + cause, cause);
  }
}
