package dev.quern.model.yaml;

import dev.quern.model.error.Fault;
import dev.quern.model.error.Location;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects the faults of one file. A fault reached twice, through an alias, is kept once. */
public final class FileFaults {
  private static final int MAX_QUOTED = 80;

  private final String file;
  private final Set<Fault> faults = new LinkedHashSet<>();

  public FileFaults(String file) {
    this.file = file;
  }

  /** Quotes an author's text for a message, shortened and on one line. */
  static String quote(String text) {
    String shown = text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
    return "'" + shown.replaceAll("\\p{Cc}", " ") + "'";
  }

  /** Returns an empty collector for the same file. */
  FileFaults apart() {
    return new FileFaults(file);
  }

  Location at(int line) {
    return new Location(file, line);
  }

  public void add(int line, String message) {
    faults.add(new Fault(at(line), message));
  }

  public List<Fault> all() {
    return faults.stream().sorted(Comparator.comparing(Fault::location)).toList();
  }
}
