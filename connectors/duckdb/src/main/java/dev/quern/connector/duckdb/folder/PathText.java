package dev.quern.connector.duckdb.folder;

import java.nio.file.Path;

/**
 * Turns paths into text. Under a plain C locale, as in many containers, the JVM garbles names that
 * are not ASCII, but a path's URI still has the true bytes.
 */
public final class PathText {
  private static final char UNDECODED = '\uFFFD';

  private PathText() {}

  public static String of(Path path) {
    String text = path.toString();
    return text.indexOf(UNDECODED) < 0 ? text : fromUri(path);
  }

  public static String fileName(Path path) {
    String name = path.getFileName().toString();
    if (name.indexOf(UNDECODED) < 0) {
      return name;
    }
    String whole = fromUri(path);
    return whole.substring(whole.lastIndexOf('/') + 1);
  }

  private static String fromUri(Path path) {
    return path.toUri().getPath().replaceFirst("/$", "");
  }
}
