package dev.quern.server.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class TerminalTest {
  private final StringWriter printed = new StringWriter();
  private final PrintWriter out = new PrintWriter(printed);

  @Test
  void tablesStayAlignedWhateverTheirCellsHold() {
    var table =
        new TextTable<>(List.of(List.of("東京", "7"), List.of("a\nb\u001b", "120")))
            .text("city", row -> row.get(0))
            .number("n", row -> row.get(1));

    assertThat(table.lines())
        .containsExactly("city        n", "--------  ---", "東京        7", "a\\nb\\x1b  120");
  }

  @Test
  void progressInAPipeIsOnePlainLine() {
    try (Progress progress = new Progress(out, Progress.Style.MARKS, "Working", 1000)) {
      for (int i = 0; i < 1000; i++) {
        progress.advance(1);
      }
    }

    assertThat(printed.toString().lines()).containsExactly("Working 20% 40% 60% 80% 100%");
  }

  @Test
  void progressOnATerminalIsRedrawn() {
    new Progress(out, Progress.Style.BAR, "Working", 2).advance(1);

    assertThat(printed.toString()).endsWith("\rWorking [###############...............] 50%");
  }

  @Test
  void waitingLeavesNoTraceOnATerminalAndLinesInALog() {
    assertThat(waited(Progress.Style.BAR)).isEqualTo("\rWaiting, 2 s\r            \r");
    assertThat(waited(Progress.Style.MARKS)).isEqualToIgnoringNewLines("Waiting, 2 s");
  }

  private static String waited(Progress.Style style) {
    var shown = new StringWriter();
    var waiting = new ElapsedTimer(new PrintWriter(shown), style, "Waiting");
    waiting.show(2);
    waiting.close();
    waiting.show(3);
    return shown.toString();
  }
}
