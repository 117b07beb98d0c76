package dev.quern.connector.duckdb.plain;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.quern.connector.duckdb.folder.Folder;
import dev.quern.warehouse.format.DataFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the log in which Spark's streaming jobs list the files that they have committed. */
final class SparkLog {
  static final String FOLDER = "_spark_metadata";

  private static final String COMPACT = ".compact";
  private static final Pattern BATCH = Pattern.compile("(\\d{1,18})(?:\\.compact)?");
  private static final ObjectMapper JSON = new ObjectMapper();

  private SparkLog() {}

  static List<DataFile> files(Folder table, Folder log) throws IOException {
    Set<String> paths = new LinkedHashSet<>();
    for (String batch : batches(log)) {
      replay(log, batch, paths);
    }
    Set<DataFile> files = new LinkedHashSet<>();
    for (String path : paths) {
      files.add(find(table, path));
    }
    return List.copyOf(files);
  }

  /** A compact file repeats all the batches before it, so those need not exist any more. */
  private static List<String> batches(Folder log) {
    NavigableMap<Long, String> all = new TreeMap<>();
    for (String name : log.entries().keySet()) {
      Matcher batch = BATCH.matcher(name);
      if (batch.matches()) {
        all.put(Long.valueOf(batch.group(1)), name);
      }
    }
    if (all.isEmpty()) {
      throw log.unreadable("it lists no batch; " + JobFolders.UNFINISHED);
    }
    Deque<String> batches = new ArrayDeque<>();
    for (long id = all.lastKey(); id >= 0; id--) {
      String name = all.get(id);
      if (name == null) {
        throw log.unreadable("batch " + id + " is missing");
      }
      batches.addFirst(name);
      if (name.endsWith(COMPACT)) {
        break;
      }
    }
    return List.copyOf(batches);
  }

  private static void replay(Folder log, String batch, Set<String> paths) throws IOException {
    try (BufferedReader lines = Files.newBufferedReader(log.path().resolve(batch))) {
      if (!"v1".equals(lines.readLine())) {
        throw DataFile.unreadable(log.nameOf(batch), "it is not version 1 of Spark's log of files");
      }
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        JsonNode entry = JSON.readTree(line);
        if (entry.path("action").asText().equals("delete")) {
          paths.remove(entry.required("path").asText());
        } else if (!entry.isMissingNode()) {
          paths.add(entry.required("path").asText());
        }
      }
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw DataFile.unreadable(log.nameOf(batch), "it is cut short or damaged");
    }
  }

  /** Finds a logged file by its partition folders and name alone, since the table may move. */
  private static DataFile find(Folder table, String uri) throws IOException {
    List<String> parts = List.of(uri.split("/", -1));
    int first = parts.size() - 1;
    while (first > 0 && parts.get(first - 1).contains("=")) {
      first--;
    }
    // The table's own folder, or one above it, may have been named like a partition too.
    for (int start = first; start < parts.size(); start++) {
      Optional<DataFile> file = below(table, String.join("/", parts.subList(start, parts.size())));
      if (file.isPresent()) {
        return file.get();
      }
    }
    String logged = String.join("/", parts.subList(first, parts.size()));
    throw table.unreadable(FOLDER + " lists " + logged + ", which is not there");
  }

  private static Optional<DataFile> below(Folder table, String escaped) throws IOException {
    try {
      URI relative = URI.create(URI.create("./" + escaped).toASCIIString());
      Path path = Path.of(URI.create(table.path().toUri() + relative.toString())).normalize();
      return path.startsWith(table.path()) && Files.isRegularFile(path)
          ? Optional.of(
              DataFile.stat(path, table.nameOf(relative.getPath().substring("./".length()))))
          : Optional.empty();
    } catch (IllegalArgumentException notAPath) {
      return Optional.empty();
    }
  }
}
