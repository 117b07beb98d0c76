package dev.quern.connector.duckdb.plain;

import dev.quern.connector.duckdb.folder.FileType;
import dev.quern.connector.duckdb.folder.PathText;
import dev.quern.warehouse.format.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Recognizes the temporary names that writers use until they have finished. Such a file is never
 * read, since it may be a copy of another, but an abandoned one is reported so that no rows stay
 * hidden.
 */
final class UnfinishedFiles {
  private static final Pattern NAME =
      Pattern.compile(
          "(?is)(.*)\\.(?:tmp|temp|part|partial|filepart|crdownload|inprogress|_copying_)");

  /** A writer may take this long from its last byte to the rename. */
  private static final Duration RENAMING = Duration.ofSeconds(1);

  /** Text does not show whether it is complete, so its writer is allowed to pause for this long. */
  private static final Duration PAUSE = Duration.ofHours(1);

  private UnfinishedFiles() {}

  static boolean isNamedSo(Path file) {
    return NAME.matcher(PathText.fileName(file)).matches();
  }

  /** Throws if the file has rows and its writer seems to have left it. */
  static void check(Path file, String name) throws IOException {
    try {
      if (FileType.isWholeParquet(file)) {
        allowForRenaming(file);
      } else if (!isAbandonedText(file)) {
        return;
      }
    } catch (NoSuchFileException renamed) {
      // The file was renamed, so the next listing has it under its new name.
      return;
    }
    throw DataFile.unreadable(
        name,
        "it is named as unfinished but is no longer being written, and may be a copy of"
            + " another file; give it its format's ending to have it read, or remove it");
  }

  private static void allowForRenaming(Path file) throws IOException {
    long start = System.nanoTime();
    while (age(file).compareTo(RENAMING) < 0 && System.nanoTime() - start < RENAMING.toNanos()) {
      LockSupport.parkNanos(RENAMING.toNanos() / 100);
    }
  }

  private static boolean isAbandonedText(Path file) throws IOException {
    Matcher name = NAME.matcher(PathText.fileName(file));
    return name.matches()
        && FileType.of(name.group(1)).filter(format -> format != FileType.PARQUET).isPresent()
        && Files.size(file) > 0
        && age(file).compareTo(PAUSE) > 0;
  }

  private static Duration age(Path file) throws IOException {
    return Duration.between(Files.getLastModifiedTime(file).toInstant(), Instant.now());
  }
}
