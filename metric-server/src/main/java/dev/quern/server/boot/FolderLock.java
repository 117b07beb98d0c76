package dev.quern.server.boot;

import static dev.quern.model.error.QuernException.invalidRequest;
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

  /** Takes the lock. The system lets go of it when the process ends, however it ends. */
  FolderLock(Path folder) {
    this.path = folder.resolve("server.lock");
    this.file = lock(path);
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
    throw invalidRequest(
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
