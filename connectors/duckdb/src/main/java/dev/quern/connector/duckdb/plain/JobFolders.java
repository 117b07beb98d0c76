package dev.quern.connector.duckdb.plain;

import static java.util.Objects.requireNonNull;

import dev.quern.connector.duckdb.folder.Folder;
import dev.quern.connector.duckdb.folder.PathText;
import dev.quern.warehouse.format.DataFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Recognizes what Spark and Hadoop leave in a folder during a write and after it. */
final class JobFolders {
  static final String UNFINISHED = "a write is under way, or has failed";

  private static final String SUCCESS = "_SUCCESS";
  private static final Pattern STAGING = Pattern.compile("_temporary|\\.(?:spark|hive)-staging.*");

  /** All the files of one job have the same text after the task's number. */
  private static final Pattern PART = Pattern.compile("(?s).*/part-\\d+-([^./]+)[^/]*");

  private static final Pattern SPARK_JOB =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}.*");

  /** A folder's time may be this much later than that of the file whose creation changed it. */
  private static final Duration CLOCK_TICK = Duration.ofMillis(20);

  private JobFolders() {}

  /**
   * Returns the names of the folders in which a job is preparing files for this one.
   *
   * @param files the files in the folder and below it, which must not be a part of that job's
   *     output
   */
  static List<String> staging(Folder folder, List<DataFile> files) throws IOException {
    List<String> names = new ArrayList<>();
    for (Map.Entry<String, Path> entry : folder.entries().entrySet()) {
      if (STAGING.matcher(entry.getKey()).matches()) {
        String cause = UNFINISHED + "; if none is running, remove " + entry.getKey();
        if (files.isEmpty()) {
          throw folder.unreadable("it holds only " + entry.getKey() + ", so " + cause);
        }
        FileTime started = Files.getLastModifiedTime(entry.getValue());
        FileTime succeeded = succeeded(folder);
        Set<String> jobs = jobsIn(entry.getValue());
        for (DataFile file : files) {
          if (isUncommitted(file, jobs, started, succeeded)) {
            throw folder.unreadable(file.name() + " is only a part of a job's output, so " + cause);
          }
        }
        if (succeeded.compareTo(started) <= 0) {
          names.add(folder.nameOf(entry.getKey()));
        }
      }
    }
    return names;
  }

  /** Whether a job finished here, and nothing has been removed since. */
  static boolean hasJustSucceeded(Folder folder) throws IOException {
    FileTime changed =
        FileTime.from(Files.getLastModifiedTime(folder.path()).toInstant().minus(CLOCK_TICK));
    for (String marker : List.of(SUCCESS, "." + SUCCESS + ".crc")) {
      Path path = folder.entries().get(marker);
      if (path != null && Files.getLastModifiedTime(path).compareTo(changed) >= 0) {
        return true;
      }
    }
    return false;
  }

  /** A job moves its files into place one by one, and only then marks its success. */
  private static boolean isUncommitted(
      DataFile file, Set<String> jobs, FileTime started, FileTime succeeded) throws IOException {
    Optional<String> job = job(file.name());
    if (job.isEmpty()) {
      return false;
    }
    FileTime written = Files.getLastModifiedTime(file.path());
    return written.compareTo(succeeded) > 0
        && (jobs.contains(job.get())
            || (SPARK_JOB.matcher(job.get()).matches() && written.compareTo(started) > 0));
  }

  private static FileTime succeeded(Folder folder) throws IOException {
    Path marker = folder.entries().get(SUCCESS);
    return marker == null ? FileTime.from(Instant.MIN) : Files.getLastModifiedTime(marker);
  }

  private static Set<String> jobsIn(Path staging) throws IOException {
    try (Stream<Path> pending = Files.walk(staging)) {
      return pending
          .flatMap(path -> job("/" + PathText.fileName(path)).stream())
          .collect(Collectors.toSet());
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private static Optional<String> job(String path) {
    Matcher part = PART.matcher(path);
    return part.matches() ? Optional.of(part.group(1)) : Optional.empty();
  }
}
