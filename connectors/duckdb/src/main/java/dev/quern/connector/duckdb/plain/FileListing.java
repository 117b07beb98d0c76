package dev.quern.connector.duckdb.plain;

import static java.util.Objects.requireNonNull;

import dev.quern.connector.duckdb.folder.FileType;
import dev.quern.connector.duckdb.folder.Folder;
import dev.quern.connector.duckdb.folder.PathText;
import dev.quern.model.error.SourceChangedException;
import dev.quern.warehouse.format.DataFile;
import dev.quern.warehouse.format.FileInspector.InspectedFile;
import dev.quern.warehouse.format.TableLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Lists the files of a table in one pass over its folder and those below it. */
final class FileListing {
  private final String name;
  private final List<DataFile> files = new ArrayList<>();
  private final List<String> staging = new ArrayList<>();
  private boolean committed;

  private FileListing(String name) {
    this.name = name;
  }

  static FileListing of(TableLocation location) {
    refuseEnclosingTable(location);
    FileListing listing = new FileListing(location.name());
    listing.visit(location.path(), location.name());
    listing.files.sort(Comparator.comparing(DataFile::name));
    listing.refuseSidecars();
    return listing;
  }

  /** A part of a table that has a commit log holds dead files, just as the whole table does. */
  private static void refuseEnclosingTable(TableLocation location) {
    Path path = location.path();
    String name = location.name();
    for (int level = 1; level < location.table().parts().size(); level++) {
      path = requireNonNull(path.getParent());
      name = name.substring(0, name.lastIndexOf('/'));
      Folder folder = Folder.read(path, name);
      CommitLogs.refuse(folder);
      if (folder.entries().containsKey(SparkLog.FOLDER)) {
        throw folder.unreadable("it has Spark's log of files, so only the whole folder is a table");
      }
    }
  }

  private void refuseSidecars() {
    if (files.stream()
        .allMatch(file -> FileType.of(file.name()).equals(Optional.of(FileType.JSON)))) {
      return;
    }
    for (DataFile file : files) {
      if (FileType.mayDescribeData(file.name())) {
        throw file.unreadable(
            "among files of another format it may hold rows or describe them; end its name in .jsonl to have it read, or start it with _");
      }
    }
  }

  /** Returns the files in order of name. */
  List<DataFile> files() {
    return files;
  }

  /** Throws if the files, compared with those {@code before}, show that a write is not finished. */
  void refuseUnfinishedWrite(List<InspectedFile> before) {
    if (files.isEmpty() && !committed) {
      throw DataFile.unreadable(
          name,
          "it has no files; "
              + JobFolders.UNFINISHED
              + ". A table without rows needs a file that names its columns");
    }
    if (!files.isEmpty() && files.stream().allMatch(file -> file.bytes() == 0)) {
      throw files.get(0).unreadable("it is empty; " + JobFolders.UNFINISHED);
    }
    Map<String, DataFile> now =
        files.stream().collect(Collectors.toMap(DataFile::name, file -> file, (one, other) -> one));
    for (InspectedFile earlier : before) {
      DataFile file = now.get(earlier.file().name());
      if (file == null && !staging.isEmpty()) {
        throw DataFile.unreadable(
            name,
            "%s is gone and %s is there; %s"
                .formatted(earlier.file().name(), staging.get(0), JobFolders.UNFINISHED));
      }
      if (file != null && file.bytes() == 0 && earlier.rows() > 0) {
        throw file.unreadable(
            "it had rows and now has no bytes; "
                + JobFolders.UNFINISHED
                + ". If it is meant to be empty, delete it");
      }
    }
  }

  private void visit(Path path, String pathName) {
    try {
      if (Files.isDirectory(path)) {
        addFolder(Folder.read(path, pathName));
      } else if (UnfinishedFiles.isNamedSo(path)) {
        UnfinishedFiles.check(path, pathName);
      } else if (!FileType.isNotData(path)) {
        addFile(DataFile.stat(path, pathName));
      }
    } catch (NoSuchFileException e) {
      if (Files.isSymbolicLink(path) && !Files.exists(path)) {
        throw DataFile.unreadable(pathName, "it is a link to a file that does not exist");
      }
      throw new SourceChangedException(pathName + " changed while it was being listed", e);
    } catch (IOException e) {
      throw DataFile.unreadable(pathName, e);
    }
  }

  private void addFolder(Folder folder) throws IOException {
    if (Files.isSymbolicLink(folder.path()) && leadsBack(folder.path())) {
      throw folder.unreadable("it is a link to a folder that contains it");
    }
    CommitLogs.refuse(folder);
    Optional<Folder> log = folder.child(SparkLog.FOLDER);
    if (log.isPresent()) {
      files.addAll(SparkLog.files(folder, log.get()));
      return;
    }
    int first = files.size();
    folder.visible().forEach(entry -> visit(entry, folder.nameOf(PathText.fileName(entry))));
    staging.addAll(JobFolders.staging(folder, files.subList(first, files.size())));
    // The outermost folder is finished last, so its answer is the one that is kept.
    committed = files.isEmpty() && JobFolders.hasJustSucceeded(folder);
  }

  private void addFile(DataFile file) {
    if (FileType.isBackup(file.name())) {
      throw file.unreadable(
          "it looks like a backup; give it its format's ending to have it read, or start its name with _");
    }
    // Markers and Hive's empty buckets have neither an ending nor bytes.
    if (file.bytes() > 0 || FileType.of(file.name()).isPresent()) {
      files.add(file);
    }
  }

  private static boolean leadsBack(Path link) throws IOException {
    for (Path above = link.getParent(); above != null; above = above.getParent()) {
      if (Files.isSameFile(above, link)) {
        return true;
      }
    }
    return false;
  }
}
