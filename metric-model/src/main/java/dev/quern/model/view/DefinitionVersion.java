package dev.quern.model.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/**
 * Identifies one version of a view's definition.
 *
 * @param id a hash of the text and of the bases' versions
 * @param text the view's file
 * @param bases the view that it is built on, or those that it combines
 */
public record DefinitionVersion(String id, String text, List<Base> bases) {
  private static final int ID_BYTES = 8;

  /** The view that another is built on, at one of its versions. */
  public record Base(String view, String version) {}

  /** Ignores line ends and a byte order mark, so that an editor's habits make no new version. */
  public static DefinitionVersion of(String file) {
    String text = file.replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
    return new DefinitionVersion(digest(text), text, List.of());
  }

  DefinitionVersion on(List<Base> under) {
    String versions = under.stream().map(base -> base.version() + '\0').collect(joining());
    return new DefinitionVersion(digest(versions + text), text, under);
  }

  private static String digest(String text) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return HexFormat.of().formatHex(hash, 0, ID_BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java has SHA-256", e);
    }
  }
}
