package dev.quern.state;

import java.util.Locale;

/** Identifies a materialization across reloads and restarts. View names ignore case. */
public record MaterializationKey(String view, String name) {
  public MaterializationKey {
    view = view.toLowerCase(Locale.ROOT);
  }
}
