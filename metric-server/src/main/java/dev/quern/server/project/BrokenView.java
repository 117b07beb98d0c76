package dev.quern.server.project;

import static java.util.stream.Collectors.joining;

import dev.quern.model.error.Fault;
import java.util.List;

/** A view whose file, as it is now, does not compile. */
public record BrokenView(String name, Serving serving, List<Fault> faults) {
  /** What answers the view's queries while it is broken. */
  public enum Serving {
    LAST_GOOD_DEFINITION,
    NOTHING
  }

  String refusal() {
    String causes = faults.stream().map(Fault::toString).collect(joining("; "));
    return "view '" + name + "' has faults: " + causes;
  }
}
