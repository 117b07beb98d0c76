package dev.quern.model.yaml;

import dev.quern.model.view.Snippet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The names taken in one scope, ignoring case. */
public final class UniqueNames {
  private final Map<String, Snippet> taken = new HashMap<>();

  /** Takes a name and returns whether it was free. If not, the later use gets a fault. */
  boolean claim(Snippet name, FileFaults faults) {
    Snippet other = taken.putIfAbsent(name.text().toLowerCase(Locale.ROOT), name);
    if (other == null) {
      return true;
    }
    int here = name.location().line();
    int there = other.location().line();
    String hint = other.text().equals(name.text()) ? "" : " (names ignore case)";
    faults.add(
        Math.max(here, there),
        "duplicate name %s, first used on line %s%s"
            .formatted(FileFaults.quote(name.text()), Math.min(here, there), hint));
    return false;
  }
}
