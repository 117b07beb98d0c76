package dev.quern.server.demo;

import dev.quern.server.terminal.Progress;
import java.io.PrintWriter;
import java.util.List;

/** Prints the demo as numbered steps. */
final class StepPrinter {
  private static final String INDENT = "   ";

  private final PrintWriter out;
  private final Progress.Style style;
  private int step;

  StepPrinter(PrintWriter out, Progress.Style style) {
    this.out = out;
    this.style = style;
  }

  void heading(String title) {
    out.println();
    out.println(++step + ". " + title);
  }

  void say(String text) {
    text.lines().forEach(line -> out.println(line.isEmpty() ? line : INDENT + line));
  }

  void show(List<String> table) {
    say("\n" + String.join("\n", table) + "\n\n");
  }

  Progress progress(String label, long steps) {
    return new Progress(out, style, INDENT + label, steps);
  }
}
