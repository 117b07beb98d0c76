package dev.quern.server.terminal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.PrintWriter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Shows the time that work of unknown length has taken. Quick work shows nothing. */
public final class ElapsedTimer implements AutoCloseable {
  private static final long QUIET_SECONDS = 2;

  /** Reports to a log are rarer, since each one stays as a line. */
  private static final long SECONDS_BETWEEN_LINES = 30;

  private final PrintWriter err;
  private final Progress.Style style;
  private final String label;

  @GuardedBy("this")
  private int shownWidth;

  @GuardedBy("this")
  private boolean closed;

  public ElapsedTimer(PrintWriter err, Progress.Style style, String label) {
    this.err = err;
    this.style = style;
    this.label = label;
    showAt(style == Progress.Style.BAR ? QUIET_SECONDS : SECONDS_BETWEEN_LINES, 0);
  }

  private void showAt(long seconds, long now) {
    CompletableFuture.delayedExecutor(seconds - now, TimeUnit.SECONDS, Runnable::run)
        .execute(() -> show(seconds));
  }

  synchronized void show(long seconds) {
    if (closed) {
      return;
    }
    String line = label + ", " + seconds + " s";
    if (style == Progress.Style.BAR) {
      shownWidth = line.length();
      err.print("\r" + line);
    } else {
      err.println(line);
    }
    err.flush();
    showAt(seconds + (style == Progress.Style.BAR ? 1 : SECONDS_BETWEEN_LINES), seconds);
  }

  /** Wipes its line, so that results start on a clean one. */
  @Override
  public synchronized void close() {
    closed = true;
    if (shownWidth > 0) {
      err.print("\r" + " ".repeat(shownWidth) + "\r");
      err.flush();
    }
  }
}
