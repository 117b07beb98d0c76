package dev.quern.server.config;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Knows which files of a folder make up the project. */
record ProjectLayout(Path root) {
  static final String CONFIG = "quern.yaml";
  static final String MISNAMED_CONFIG = "quern.yml";
  static final String VIEWS = "views";

  /** Hidden files, and the locks and autosaves of editors, start with one of these characters. */
  private static final Pattern VIEW_FILE = Pattern.compile("(?is)[^.#~].*\\.ya?ml");

  /** Returns true for a dangling link too, since that is a fault rather than an absent file. */
  static boolean isPresent(Path file) {
    return !Files.notExists(file, LinkOption.NOFOLLOW_LINKS);
  }

  /** Returns the view files, sorted by name. */
  List<Path> viewFiles() throws IOException {
    return MoreFiles.listFiles(root.resolve(VIEWS)).stream()
        .filter(file -> VIEW_FILE.matcher(file.getFileName().toString()).matches())
        .sorted()
        .toList();
  }

  String stamp() {
    List<Path> files =
        new ArrayList<>(List.of(root.resolve(CONFIG), root.resolve(MISNAMED_CONFIG)));
    try {
      files.addAll(viewFiles());
    } catch (IOException e) {
      files.add(root.resolve(VIEWS));
    }
    return files.stream().map(file -> file + stamp(file)).collect(Collectors.joining("\n"));
  }

  private String stamp(Path file) {
    // The change time also moves when a copy keeps the size and the modification time.
    String attributes =
        root.getFileSystem().supportedFileAttributeViews().contains("unix")
            ? "unix:size,lastModifiedTime,fileKey,ctime"
            : "size,lastModifiedTime,fileKey";
    try {
      return Files.readAttributes(file, attributes).toString();
    } catch (IOException e) {
      return isPresent(file) ? " unreadable" : " absent";
    }
  }
}
