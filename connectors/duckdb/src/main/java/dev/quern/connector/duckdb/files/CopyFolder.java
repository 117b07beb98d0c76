package dev.quern.connector.duckdb.files;

import dev.quern.connector.duckdb.folder.PathText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The folder for clean copies of CSV and JSON files. It exists from the first copy until it is
 * closed.
 */
public final class CopyFolder implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(CopyFolder.class.getName());

  private final Path folder;

  private CopyFolder(Path folder) {
    this.folder = folder.toAbsolutePath().normalize();
  }

  /** Uses a folder that no other process does, and clears it of what a crash left there. */
  public static CopyFolder at(Path folder) {
    CopyFolder copies = new CopyFolder(folder);
    copies.close();
    return copies;
  }

  public static CopyFolder temporary() {
    return new CopyFolder(
        Path.of(System.getProperty("java.io.tmpdir"), "quern-" + UUID.randomUUID()));
  }

  /** Creates a file that only its owner can read. */
  Path newFile() throws IOException {
    return Files.createTempFile(Files.createDirectories(folder), "", ".copy");
  }

  /** Whether the engine's message says that one of the copies is gone. */
  boolean hasLost(String message) {
    return message.contains("No files found") && message.contains(PathText.of(folder));
  }

  static void delete(Path path) {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      LOG.log(System.Logger.Level.WARNING, "Could not delete " + path, e);
    }
  }

  @Override
  public void close() {
    if (Files.isDirectory(folder)) {
      try (Stream<Path> copies = Files.list(folder)) {
        copies.forEach(CopyFolder::delete);
      } catch (IOException e) {
        LOG.log(System.Logger.Level.WARNING, "Could not list " + folder, e);
      }
      delete(folder);
    }
  }
}
