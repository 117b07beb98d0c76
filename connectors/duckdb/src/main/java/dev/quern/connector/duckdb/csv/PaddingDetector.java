package dev.quern.connector.duckdb.csv;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/** Notices spaces beside a delimiter or a line end, which the parser drops without telling. */
final class PaddingDetector extends FilterReader {
  private final char delimiter;
  private char previous = '\n';
  private boolean seen;

  PaddingDetector(Reader text, char delimiter) {
    super(text);
    this.delimiter = delimiter;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = super.read(buffer, offset, length);
    for (int i = offset; i < offset + count; i++) {
      char next = buffer[i];
      seen |= (isEdge(previous) && isSpace(next)) || (isEdge(next) && isSpace(previous));
      previous = next;
    }
    return count;
  }

  boolean sawPadding() {
    return seen || isSpace(previous);
  }

  private boolean isEdge(char c) {
    return c == delimiter || c == '\n' || c == '\r';
  }

  private boolean isSpace(char c) {
    return !isEdge(c) && Character.isWhitespace(c);
  }
}
