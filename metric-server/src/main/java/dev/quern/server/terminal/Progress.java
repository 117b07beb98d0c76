package dev.quern.server.terminal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.PrintWriter;
import picocli.CommandLine.Help.Ansi;

/** Shows how far a long task has come. Several threads may advance it. */
public final class Progress implements AutoCloseable {
  private static final int BAR_CELLS = 30;

  /** Where the progress is shown. */
  public enum Style {
    /** Redraws one line, for a terminal. */
    BAR,
    /** Appends a mark for each fifth of the work, for a file or a pipe. */
    MARKS;

    public static Style ofStandardOutput() {
      return Ansi.AUTO.enabled() ? BAR : MARKS;
    }
  }

  private final PrintWriter out;
  private final Style style;
  private final String label;
  private final long total;

  @GuardedBy("this")
  private long done;

  public Progress(PrintWriter out, Style style, String label, long total) {
    this.out = out;
    this.style = style;
    this.label = label;
    this.total = total;
    out.print(style == Style.BAR ? bar() : label);
    out.flush();
  }

  public synchronized void advance(long steps) {
    int before = percent();
    done = Math.min(total, done + steps);
    if (style == Style.BAR && percent() > before) {
      out.print("\r" + bar());
    } else if (style == Style.MARKS && percent() / 20 > before / 20) {
      out.print(" " + percent() / 20 * 20 + "%");
    }
    out.flush();
  }

  @Override
  public void close() {
    out.println();
  }

  @GuardedBy("this")
  private int percent() {
    return (int) (100 * done / total);
  }

  @GuardedBy("this")
  private String bar() {
    int filled = BAR_CELLS * percent() / 100;
    String cells = "#".repeat(filled) + ".".repeat(BAR_CELLS - filled);
    return label + " [" + cells + "] " + percent() + "%";
  }
}
