package dev.quern.server.boot;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps a second server out of a state folder, since each would drop the other's tables. */
final class FolderLock {
  private final Path path;

  @GuardedBy("this")
  private FileChannel file;

  private FolderLock(Path path) {
    this.path = path;
    this.file = lock(path);
  }

  /** The system lets go of the lock when the process ends, however it ends. */
  static FolderLock take(Path folder) {
    return new FolderLock(folder.resolve("server.lock"));
  }

  /** Takes the lock again if its file was deleted. Call it at intervals. */
  synchronized void keepUp() {
    if (file.isOpen() && !Files.exists(path) && Files.isDirectory(path.resolveSibling("."))) {
      FileChannel renewed = lock(path);
      release();
      file = renewed;
    }
  }

  private static FileChannel lock(Path path) {
    Path folder = requireNonNull(path.getParent());
    try {
      Files.createDirectories(folder);
      FileChannel file = FileChannel.open(path, CREATE, WRITE);
      if (acquire(file)) {
        return file;
      }
      file.close();
    } catch (IOException e) {
      throw new QuernException(ErrorCode.INTERNAL, "cannot write to " + folder + ": " + e, e);
    }
    throw new QuernException(
        ErrorCode.INVALID_REQUEST,
        folder
            + " is in use by another process; stop the Quern server that already serves this project");
  }

  private static boolean acquire(FileChannel file) throws IOException {
    try {
      return file.tryLock() != null;
    } catch (OverlappingFileLockException heldByThisProcess) {
      return false;
    }
  }

  synchronized void release() {
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
