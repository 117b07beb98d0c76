package dev.quern.connector.duckdb.plain;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.quern.connector.duckdb.folder.Folder;
import dev.quern.warehouse.format.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Refuses to read as plain files a folder that has another format's commit log. Such a folder keeps
 * dead files, which only the log tells from live ones.
 */
final class CommitLogs {
  private static final Pattern HIVE =
      Pattern.compile(
          "base_\\d{7,}(?:_v\\d+)?|(?:delete_)?delta_\\d{7,}_\\d{7,}(?:_v?\\d+)*|_orc_acid_version");
  private static final Pattern ICEBERG = Pattern.compile("(?s).*\\.metadata\\.json(?:\\.gz)?");
  private static final String STARTED = "_started_";
  private static final String COMMITTED = "_committed_";
  private static final ObjectMapper JSON = new ObjectMapper();

  private CommitLogs() {}

  static void refuse(Folder folder) {
    Optional<String> format = format(folder);
    if (format.isPresent()) {
      throw folder.unreadable(
          "it is "
              + format.get()
              + ", which Quern does not read as files, since it would count rows that were replaced or deleted;"
              + " export it as plain Parquet, or read it through Trino");
    }
  }

  private static Optional<String> format(Folder folder) {
    Set<String> names = folder.entries().keySet();
    if (names.contains("_delta_log")) {
      return Optional.of("a Delta table");
    } else if (holds(folder, "metadata", ICEBERG.asMatchPredicate())) {
      return Optional.of("an Iceberg table");
    } else if (names.contains(".hoodie")
        || folder.has(name -> name.startsWith(".hoodie_partition_metadata"))) {
      return Optional.of("a Hudi table");
    } else if (holds(folder, "snapshot", name -> name.matches("snapshot-\\d+"))) {
      return Optional.of("a Paimon table");
    } else if (holds(folder, "_versions", name -> name.endsWith(".manifest"))) {
      return Optional.of("a Lance table");
    } else if (folder.has(name -> name.startsWith("ducklake-") && name.endsWith(".parquet"))) {
      return Optional.of("a DuckLake table");
    } else if (folder.has(name -> HIVE.matcher(name).matches())) {
      return Optional.of("a transactional Hive table");
    }
    return hasDeadDatabricksFiles(folder)
        ? Optional.of("a folder with Databricks' commit log and dead files")
        : Optional.empty();
  }

  private static boolean holds(Folder folder, String child, Predicate<String> entry) {
    return folder.child(child).filter(found -> found.has(entry)).isPresent();
  }

  /**
   * Databricks logs plain exports too. Those are safe to read until one is overwritten or fails.
   */
  private static boolean hasDeadDatabricksFiles(Folder folder) {
    for (Map.Entry<String, Path> entry : folder.entries().entrySet()) {
      String name = entry.getKey();
      if (name.startsWith(STARTED)) {
        String transaction = name.substring(STARTED.length());
        if (!folder.entries().containsKey(COMMITTED + transaction)
            && folder.has(file -> file.contains("-tid-" + transaction + "-"))) {
          return true;
        }
      } else if (name.startsWith(COMMITTED)) {
        try {
          JsonNode removed = JSON.readTree(Files.readAllBytes(entry.getValue())).path("removed");
          if (removed.valueStream().anyMatch(file -> folder.entries().containsKey(file.asText()))) {
            return true;
          }
        } catch (IOException e) {
          throw DataFile.unreadable(folder.nameOf(name), e);
        }
      }
    }
    return false;
  }
}
