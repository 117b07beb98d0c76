package dev.quern.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.UUID;

/** Makes ids of sixteen hexadecimal digits. */
public final class Ids {
  private Ids() {}

  public static String random() {
    return fold(UUID.randomUUID());
  }

  /** Returns an id that is the same for the same text, in any process. */
  public static String of(String text) {
    return fold(UUID.nameUUIDFromBytes(text.getBytes(UTF_8)));
  }

  private static String fold(UUID id) {
    return HexFormat.of().toHexDigits(id.getMostSignificantBits() ^ id.getLeastSignificantBits());
  }
}
