package dev.quern.connector.postgres.version;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Reads the SQL files of this package. */
final class SqlResources {
  private SqlResources() {}

  static String read(String name) {
    try {
      return Resources.toString(Resources.getResource(SqlResources.class, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
