package dev.quern.migration.querylog;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.text.TextReader;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.IOUtils;

/** Reads a log, and fails before a single entry can fill the memory. */
final class BoundedLogReader extends FilterReader {
  private static final int LONGEST_ENTRY = 4_000_000;

  private long sinceEntry;
  private long entryLine = 1;

  private BoundedLogReader(Reader text) {
    super(text);
  }

  /** Opens a log, which may be gzipped. An unknown encoding garbles only letters beyond ASCII. */
  static BoundedLogReader open(InputStream log) throws IOException {
    InputStream bytes = new BufferedInputStream(log);
    bytes.mark(2);
    boolean isGzipped = (bytes.read() | bytes.read() << 8) == GZIPInputStream.GZIP_MAGIC;
    bytes.reset();
    return new BoundedLogReader(
        new BufferedReader(TextReader.openLenient(isGzipped ? new GZIPInputStream(bytes) : bytes)));
  }

  /** Returns the first lines without consuming them. */
  List<String> peek() throws IOException {
    char[] start = new char[1 << 15];
    in.mark(start.length + 1);
    int length = IOUtils.read(in, start);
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
