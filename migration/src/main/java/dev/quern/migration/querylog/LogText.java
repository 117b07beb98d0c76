package dev.quern.migration.querylog;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** A log's bytes as text, read so that no one entry can fill the memory. */
final class LogText extends FilterReader {
  private static final int LONGEST_ENTRY = 4_000_000;

  private long sinceEntry;
  private long entryLine = 1;

  private LogText(Reader text) {
    super(text);
  }

  /** UTF-8 or UTF-16, gzipped or not. Other encodings garble only letters beyond ASCII. */
  static LogText of(InputStream log) throws IOException {
    InputStream bytes = new BufferedInputStream(log);
    if (start(bytes).equals("1f8b")) {
      bytes = new BufferedInputStream(new GZIPInputStream(bytes));
    }
    String start = start(bytes);
    Charset encoding =
        start.matches("fffe|..00")
            ? StandardCharsets.UTF_16LE
            : start.matches("feff|00..") ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_8;
    var text = new BufferedReader(new InputStreamReader(bytes, encoding));
    text.mark(1);
    if (text.read() != '\uFEFF') {
      text.reset();
    }
    return new LogText(text);
  }

  private static String start(InputStream bytes) throws IOException {
    bytes.mark(2);
    byte[] start = bytes.readNBytes(2);
    bytes.reset();
    return HexFormat.of().formatHex(start);
  }

  /** The first lines, which are then read again. */
  List<String> peek() throws IOException {
    char[] start = new char[1 << 15];
    in.mark(start.length + 1);
    int length = Math.max(0, in.read(start));
    for (int more = 0; more >= 0 && length < start.length; length += Math.max(0, more)) {
      more = in.read(start, length, start.length - length);
    }
    in.reset();
    return new String(start, 0, length).lines().toList();
  }

  void beginEntry(long line) {
    sinceEntry = 0;
    entryLine = line;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    int read = super.read(into, offset, length);
    sinceEntry += Math.max(0, read);
    if (sinceEntry > LONGEST_ENTRY) {
      throw fault(entryLine, "starts an entry of over 4 MB; is a quote left open?");
    }
    return read;
  }

  static QuernException fault(long line, String cause) {
    return new QuernException(ErrorCode.INVALID_REQUEST, "line " + line + " of the log " + cause);
  }
}
