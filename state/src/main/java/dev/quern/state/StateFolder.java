package dev.quern.state;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collections;
import java.util.List;

/** Tells a copy of a project's state from the original, whose tables it must leave alone. */
public final class StateFolder {
  private StateFolder() {}

  /**
   * Gives the project a new id if the folder is a copy. One that was moved is the same folder to
   * the file system, and one that was restored is at the same path.
   */
  public static void claim(Path folder, StateDatabase state) {
    Path note = folder.resolve("home");
    try {
      List<String> home =
          List.of(
              "path " + folder.toRealPath().toUri(),
              "key " + Files.readAttributes(folder, BasicFileAttributes.class).fileKey());
      List<String> known = Files.exists(note) ? Files.readAllLines(note) : List.of();
      if (!known.isEmpty() && Collections.disjoint(known, home)) {
        state.write(db -> db.execute("UPDATE project SET id = ?", Ids.random()));
      }
      if (!known.equals(home)) {
        Files.write(note, home);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
