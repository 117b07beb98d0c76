package dev.quern.bi.wire;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.bi.error.SqlState;
import dev.quern.model.error.LimitText;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;

/** Reads messages, and lets another thread look for the end of the stream while a query runs. */
final class MessageReader {
  private static final int BUFFER_BYTES = 8_192;

  /**
   * This limits the read-ahead during a query. The end of the stream comes only after all that is
   * pipelined.
   */
  private static final int MOST_BUFFER_BYTES = 1 << 20;

  private final InputStream input;
  private final ReentrantLock reading = new ReentrantLock();

  @GuardedBy("reading")
  private byte[] buffer = new byte[BUFFER_BYTES];

  @GuardedBy("reading")
  private int start;

  @GuardedBy("reading")
  private int end;

  MessageReader(InputStream input) {
    this.input = input;
  }

  FrontendMessage next(int mostBytes, Charset charset) throws IOException {
    reading.lock();
    try {
      ByteBuffer header = ByteBuffer.wrap(read(5));
      char type = (char) header.get();
      int length = header.getInt();
      if (length < 4) {
        throw new FatalException(SqlState.PROTOCOL_VIOLATION, "invalid message length");
      } else if (length > mostBytes) {
        throw new FatalException(
            SqlState.PROGRAM_LIMIT_EXCEEDED,
            "a message may have at most "
                + LimitText.size(mostBytes)
                + LimitText.key("pg_message_size"));
      }
      return new FrontendMessage(type, read(length - 4), charset);
    } finally {
      reading.unlock();
    }
  }

  /** Buffers what has arrived on the socket, and returns whether the client has closed it. */
  @SuppressWarnings("GuardedBy") // The checker does not know tryLock.
  boolean hasEnded(Socket socket) {
    if (!reading.tryLock()) {
      return false;
    }
    try {
      socket.setSoTimeout(1);
      try {
        while (end - start < MOST_BUFFER_BYTES) {
          fill();
        }
        return false;
      } finally {
        socket.setSoTimeout(0);
      }
    } catch (SocketTimeoutException stillThere) {
      return false;
    } catch (IOException gone) {
      return true;
    } finally {
      reading.unlock();
    }
  }

  /** Grows as bytes arrive, so that a length that is only claimed costs nothing. */
  @GuardedBy("reading")
  private byte[] read(int length) throws IOException {
    byte[] bytes = new byte[Math.min(length, BUFFER_BYTES)];
    for (int done = 0; done < length; ) {
      if (start == end) {
        fill();
      }
      int part = Math.min(Math.min(length - done, end - start), BUFFER_BYTES);
      if (done + part > bytes.length) {
        bytes = Arrays.copyOf(bytes, (int) Math.min(length, 2L * bytes.length));
      }
      System.arraycopy(buffer, start, bytes, done, part);
      start += part;
      done += part;
    }
    return bytes;
  }

  @GuardedBy("reading")
  private void fill() throws IOException {
    System.arraycopy(buffer, start, buffer, 0, end - start);
    end -= start;
    start = 0;
    if (end == buffer.length || (end == 0 && buffer.length > BUFFER_BYTES)) {
      buffer = Arrays.copyOf(buffer, Math.max(BUFFER_BYTES, 2 * end));
    }
    int count = input.read(buffer, end, buffer.length - end);
    if (count < 0) {
      throw new EOFException();
    }
    end += count;
  }
}
