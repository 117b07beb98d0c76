package dev.quern.server.project;

import dev.quern.model.error.Fault;
import dev.quern.rewriter.view.Views;
import java.util.ArrayList;
import java.util.List;

/**
 * The project as it is served at one moment.
 *
 * @param faults everything wrong in the files, the settings included
 * @param warnings what fails only some queries, such as an invalid metric of a model
 * @param restartNeeded whether {@code quern.yaml} differs from the settings in force
 */
public record ProjectState(
    Views views,
    List<BrokenView> brokenViews,
    List<Fault> faults,
    List<Fault> warnings,
    boolean restartNeeded) {
  static final ProjectState NOT_LOADED =
      new ProjectState(Views.of(List.of()), List.of(), List.of(), List.of(), false);

  List<String> logLines() {
    List<String> lines = new ArrayList<>();
    faults.forEach(fault -> lines.add(fault.toString()));
    warnings.forEach(warning -> lines.add(warning.toString()));
    for (BrokenView view : brokenViews) {
      lines.add(
          switch (view.serving()) {
            case LAST_GOOD_DEFINITION ->
                "View " + view.name() + " keeps its last good definition until it is fixed";
            case NOTHING -> "View " + view.name() + " cannot be queried until it is fixed";
          });
    }
    if (restartNeeded) {
      lines.add("quern.yaml has changed; restart the server to apply it");
    }
    return lines;
  }
}
