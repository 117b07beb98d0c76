package dev.quern.state;

import org.jspecify.annotations.Nullable;

/** Limits the length of users' text, and replaces NUL, which PostgreSQL cannot store. */
public final class StoredText {
  public static final int LONGEST = 10_000;

  private StoredText() {}

  public static String of(String text, int longest) {
    return (text.length() <= longest ? text : text.substring(0, longest) + "...")
        .replace('\0', '\uFFFD');
  }

  public static @Nullable String orNull(@Nullable String text, int longest) {
    return text == null ? null : of(text, longest);
  }
}
