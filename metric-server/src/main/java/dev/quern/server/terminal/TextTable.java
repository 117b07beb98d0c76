package dev.quern.server.terminal;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;

/** Rows of text in aligned columns under a ruled heading. It is built one column at a time. */
public final class TextTable<T> {
  private final List<T> rows;
  private final List<StringJoiner> lines;

  public TextTable(Iterable<T> rows) {
    this.rows = ImmutableList.copyOf(rows);
    this.lines =
        Stream.generate(() -> new StringJoiner("  ")).limit(this.rows.size() + 2L).toList();
  }

  /** Adds a column that is aligned left. */
  public TextTable<T> text(String title, Function<T, String> cell) {
    return column(title, cell, (text, padding) -> text + padding);
  }

  /** Adds a column that is aligned right. */
  public TextTable<T> number(String title, Function<T, String> cell) {
    return column(title, cell, (text, padding) -> padding + text);
  }

  public List<String> lines() {
    return lines.stream().map(line -> line.toString().stripTrailing()).toList();
  }

  private TextTable<T> column(
      String title, Function<T, String> cell, BinaryOperator<String> align) {
    List<String> cells = new ArrayList<>(List.of(TerminalText.printable(title)));
    rows.forEach(row -> cells.add(TerminalText.printable(cell.apply(row))));
    int width = cells.stream().mapToInt(TerminalText::width).max().orElseThrow();
    cells.add(1, "-".repeat(width));
    for (int i = 0; i < cells.size(); i++) {
      String padding = " ".repeat(width - TerminalText.width(cells.get(i)));
      lines.get(i).add(align.apply(cells.get(i), padding));
    }
    return this;
  }
}
