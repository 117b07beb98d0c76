package dev.quern.connector.duckdb.csv;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.util.BitSet;
import org.apache.commons.csv.CSVRecord;

/** Notices what the parser drops without telling: quotes, and spaces at the edge of a field. */
final class TrackingReader extends FilterReader {
  private static final int KEPT = 1 << 16;

  private final char delimiter;

  /** Holds the text from at least the start of the latest row. */
  private final StringBuilder text = new StringBuilder();

  private long dropped;
  private char previous = '\n';
  private boolean sawPadding;

  TrackingReader(Reader text, char delimiter) {
    super(text);
    this.delimiter = delimiter;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = super.read(buffer, offset, length);
    text.append(buffer, offset, Math.max(count, 0));
    for (int i = offset; i < offset + count; i++) {
      char next = buffer[i];
      sawPadding |= (isEdge(previous) && isPadding(next)) || (isEdge(next) && isPadding(previous));
      previous = next;
    }
    return count;
  }

  /** Returns the indexes of a row's quoted fields. Call it for every row, in order. */
  BitSet quotedIn(CSVRecord row) {
    int at = (int) (row.getCharacterPosition() - dropped);
    if (at > KEPT) {
      text.delete(0, at);
      dropped += at;
      at = 0;
    }
    BitSet quoted = new BitSet(0);
    for (int i = 0; i < row.size(); i++) {
      at = afterPadding(at);
      String value = row.get(i);
      if (at < text.length() && text.charAt(at) == '"') {
        quoted.set(i);
        at += 2 + (int) (value.indexOf('"') < 0 ? 0 : value.chars().filter(c -> c == '"').count());
      }
      at = afterPadding(at + value.length()) + 1;
    }
    return quoted;
  }

  boolean sawPadding() {
    return sawPadding || isPadding(previous);
  }

  private int afterPadding(int start) {
    int at = start;
    while (at < text.length() && isPadding(text.charAt(at))) {
      at++;
    }
    return at;
  }

  private boolean isEdge(char c) {
    return c == delimiter || c == '\n' || c == '\r';
  }

  private boolean isPadding(char c) {
    return !isEdge(c) && Character.isWhitespace(c);
  }
}
