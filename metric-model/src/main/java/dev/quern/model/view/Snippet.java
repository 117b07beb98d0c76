package dev.quern.model.view;

import dev.quern.model.error.Location;

/** Text from a definition, such as a name or an expression, with the line on which it starts. */
public record Snippet(String text, Location location) {
  /** Returns a placeholder for text whose fault is already reported, to avoid follow-on faults. */
  public static Snippet unreadable(Location location) {
    return new Snippet("", location);
  }

  public boolean isUnreadable() {
    return text.isEmpty();
  }
}
