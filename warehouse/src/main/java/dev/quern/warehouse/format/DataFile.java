package dev.quern.warehouse.format;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.SourceChangedException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * A file as it was when listed.
 *
 * @param name the path from the project folder, as messages show it
 * @param stamp a text that any write to the file, or replacement of it, changes
 */
public record DataFile(Path path, String name, long bytes, String stamp) {
  /** Starts the message of each failure to read a file. */
  public static final String UNREADABLE = "cannot read ";

  // The change time reveals a rewrite in place that restores the modification time.
  private static final String ATTRIBUTES =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix")
          ? "unix:size,lastModifiedTime,ctime,ino"
          : "size,lastModifiedTime,creationTime";

  public static DataFile stat(Path path, String name) throws IOException {
    Map<String, Object> attributes = new TreeMap<>(Files.readAttributes(path, ATTRIBUTES));
    StringBuilder stamp = new StringBuilder();
    for (Object value : attributes.values()) {
      Object part = value instanceof FileTime time ? time.to(TimeUnit.NANOSECONDS) : value;
      stamp.append(part).append(':');
    }
    return new DataFile(
        path, name, (Long) requireNonNull(attributes.get("size")), stamp.toString());
  }

  /** Throws {@code SourceChangedException} unless the file is still as it was listed. */
  public void confirm() {
    try {
      if (!stat(path, name).equals(this)) {
        throw new SourceChangedException(name + " changed while it was being read");
      }
    } catch (IOException e) {
      throw new SourceChangedException(name + " was removed while it was being read", e);
    }
  }

  public QuernException unreadable(String cause) {
    return unreadable(name, cause);
  }

  public static QuernException unreadable(String name, String cause) {
    return new QuernException(ErrorCode.UNREADABLE_SOURCE, UNREADABLE + name + ": " + cause);
  }

  public static QuernException unreadable(String name, IOException cause) {
    String reason = cause instanceof AccessDeniedException ? "permission denied" : cause.toString();
    return new QuernException(
        ErrorCode.UNREADABLE_SOURCE, UNREADABLE + name + ": " + reason, cause);
  }
}
