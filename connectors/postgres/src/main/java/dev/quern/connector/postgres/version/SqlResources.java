package dev.quern.connector.postgres.version;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Reads the SQL files of this package. */
public final class SqlResources {
  private SqlResources() {}

  public static String read(String name) {
    try (InputStream script = requireNonNull(SqlResources.class.getResourceAsStream(name))) {
      return new String(script.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
