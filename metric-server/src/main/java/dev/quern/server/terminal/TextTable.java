package dev.quern.server.terminal;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Rows of text in aligned columns under a ruled heading. */
public final class TextTable {
  /** A column's title and alignment. */
  public record Heading(String title, Alignment alignment) {}

  /** Text is aligned left, and numbers right. */
  public enum Alignment {
    LEFT,
    RIGHT
  }

  private final List<Heading> headings;
  private final List<List<String>> rows = new ArrayList<>();

  public TextTable(List<Heading> headings) {
    this.headings = List.copyOf(headings);
  }

  public TextTable(Heading... headings) {
    this(List.of(headings));
  }

  public static Heading text(String title) {
    return new Heading(title, Alignment.LEFT);
  }

  public static Heading number(String title) {
    return new Heading(title, Alignment.RIGHT);
  }

  public void add(String... cells) {
    add(List.of(cells));
  }

  public void add(List<String> cells) {
    rows.add(cells.stream().map(TerminalText::printable).toList());
  }

  public void print(PrintWriter out) {
    List<String> titles = headings.stream().map(h -> TerminalText.printable(h.title())).toList();
    int[] widths = titles.stream().mapToInt(TerminalText::width).toArray();
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], TerminalText.width(row.get(i)));
      }
    }
    out.println(line(titles, widths));
    out.println(line(IntStream.of(widths).mapToObj("-"::repeat).toList(), widths));
    rows.forEach(row -> out.println(line(row, widths)));
  }

  private String line(List<String> cells, int[] widths) {
    StringJoiner line = new StringJoiner("  ");
    for (int i = 0; i < widths.length; i++) {
      String cell = cells.get(i);
      String padding = " ".repeat(widths[i] - TerminalText.width(cell));
      line.add(headings.get(i).alignment() == Alignment.RIGHT ? padding + cell : cell + padding);
    }
    return line.toString().stripTrailing();
  }
}
