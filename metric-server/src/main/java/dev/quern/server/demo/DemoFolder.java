package dev.quern.server.demo;

import static dev.quern.model.error.QuernException.invalidRequest;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A project folder that the demo made, and so may overwrite. One demo holds it at a time. */
final class DemoFolder implements AutoCloseable {
  private static final List<String> EXAMPLE_FILES = List.of("quern.yaml", "views/sales.yaml");

  private final Path root;
  private final Path demoDir;
  private final FileChannel lock;

  /** Claims the folder, unless it holds something else or another demo has it. */
  DemoFolder(Path root) throws IOException {
    this.root = root;
    demoDir = root.resolve(".quern-demo");
    boolean isEmpty = Files.isDirectory(root) && MoreFiles.listFiles(root).isEmpty();
    if (Files.exists(root) && !Files.isDirectory(demoDir) && !isEmpty) {
      throw invalidRequest(
          root
              + " was not made by the demo, which will not overwrite it; give a new folder with --dir");
    }
    Files.createDirectories(demoDir);
    lock = FileChannel.open(demoDir.resolve("lock"), CREATE, WRITE);
    if (lock.tryLock() == null) {
      lock.close();
      throw invalidRequest("another demo is running in " + root + "; stop it, or use --dir");
    }
  }

  Path tables() {
    return root.resolve("data/tpch");
  }

  /** Returns the file of order lines that stays outside the tables until {@link #addLateFile}. */
  Path lateFile() {
    return demoDir.resolve("late.parquet");
  }

  /**
   * Undoes an earlier run: its history, its rollups and the file that it added.
   *
   * @return where example files that had been edited were moved to
   */
  List<Path> reset() throws IOException {
    requireNoServer();
    deleteTree(state());
    Files.deleteIfExists(addedFile());
    List<Path> kept = new ArrayList<>();
    for (String name : EXAMPLE_FILES) {
      Path file = root.resolve(name);
      byte[] example =
          Resources.toByteArray(Resources.getResource(DemoFolder.class, "example/" + name));
      if (Files.exists(file) && !Arrays.equals(Files.readAllBytes(file), example)) {
        kept.add(Files.move(file, unusedBackupName(file)));
      }
      Files.createDirectories(file.toAbsolutePath().getParent());
      Files.write(file, example);
    }
    return kept;
  }

  /** Returns whether the data for this scale was fully generated and has not changed since. */
  boolean holds(double scale) throws IOException {
    return Files.exists(manifestFile()) && Files.readString(manifestFile()).equals(manifest(scale));
  }

  void recordData(double scale) throws IOException {
    Files.writeString(manifestFile(), manifest(scale));
  }

  void discardData() throws IOException {
    Files.deleteIfExists(manifestFile());
    for (TpchSource<?> source : TpchSource.ALL) {
      deleteTree(tables().resolve(source.name()));
    }
  }

  /** Adds the late lines to the fact table as a careful loader would: whole, by a rename. */
  Path addLateFile() throws IOException {
    Path copy = demoDir.resolve("arriving.parquet");
    Files.copy(lateFile(), copy, StandardCopyOption.REPLACE_EXISTING);
    return Files.move(copy, addedFile());
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private Path state() {
    return root.resolve(".quern");
  }

  /** A server holds locks on its databases for as long as it runs. */
  private void requireNoServer() throws IOException {
    for (Path file : tree(state())) {
      if (Files.isRegularFile(file)) {
        try (FileChannel probe = FileChannel.open(file, WRITE)) {
          if (probe.tryLock() == null) {
            throw invalidRequest("a server is running in " + root + "; stop it, or use --dir");
          }
        }
      }
    }
  }

  private Path addedFile() {
    return tables().resolve("lineitem/late.parquet");
  }

  private Path manifestFile() {
    return demoDir.resolve("manifest");
  }

  private String manifest(double scale) throws IOException {
    StringBuilder manifest = new StringBuilder("scale " + scale + "\n");
    List<Path> files = new ArrayList<>(tree(lateFile()));
    for (TpchSource<?> source : TpchSource.ALL) {
      files.addAll(tree(tables().resolve(source.name())));
    }
    for (Path file : files) {
      if (Files.isRegularFile(file) && !file.getFileName().toString().startsWith(".")) {
        manifest.append(root.relativize(file)).append(' ').append(Files.size(file)).append('\n');
      }
    }
    return manifest.toString();
  }

  private static Path unusedBackupName(Path file) {
    return Stream.iterate(1, n -> n + 1)
        .map(n -> file.resolveSibling(file.getFileName() + ".edited-" + n))
        .filter(Files::notExists)
        .findFirst()
        .orElseThrow();
  }

  private static void deleteTree(Path top) throws IOException {
    for (Path path : tree(top)) {
      Files.delete(path);
    }
  }

  /** Lists {@code top} and all below it, contents before their folders, without following links. */
  private static List<Path> tree(Path top) throws IOException {
    if (Files.notExists(top)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(top)) {
      return paths.sorted(Comparator.reverseOrder()).toList();
    }
  }
}
