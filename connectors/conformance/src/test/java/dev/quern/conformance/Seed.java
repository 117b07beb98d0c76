package dev.quern.conformance;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Random;

/**
 * The seed of the property tests. It is {@code -Dquern.seed} if that is given, and otherwise comes
 * from the commit's hash, so that each commit tries new cases and a build can be repeated.
 */
record Seed(long value) {
  private static final String PROPERTY = "quern.seed";
  private static final long WITHOUT_GIT = 1;

  static final Seed OF_BUILD = choose();

  private static Seed choose() {
    String given = System.getProperty(PROPERTY);
    Seed seed = new Seed(given == null ? ofCommit() : Long.parseLong(given));
    System.out.println("Property tests run with " + seed);
    return seed;
  }

  private static long ofCommit() {
    try {
      Process git =
          new ProcessBuilder("git", "rev-parse", "HEAD")
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      String hash = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
      return hash.matches("[0-9a-f]{40,}") ? Long.parseLong(hash, 0, 8, 16) : WITHOUT_GIT;
    } catch (IOException gitIsNotInstalled) {
      return WITHOUT_GIT;
    }
  }

  /** Returns the seed of a later world. A run that is given that seed starts with that world. */
  Seed plus(int worlds) {
    return new Seed(value + worlds);
  }

  /** Scatters the seed, because the first draws of neighbouring seeds are alike. */
  Random random() {
    return new Random(value * 0x9E3779B97F4A7C15L);
  }

  /** Returns the option that replays this seed. */
  @Override
  public String toString() {
    return "-D" + PROPERTY + "=" + value;
  }
}
