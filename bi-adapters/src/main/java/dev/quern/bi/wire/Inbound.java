package dev.quern.bi.wire;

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
final class Inbound {
  private static final int BUFFER_BYTES = 8_192;

  /** How far to read ahead of a running query, since the end comes after all that is pipelined. */
  private static final int MOST_BUFFER_BYTES = 1 << 20;

  private final InputStream input;
  private final ReentrantLock reading = new ReentrantLock();
  private byte[] buffer = new byte[BUFFER_BYTES];
  private int start;
  private int end;

  Inbound(InputStream input) {
    this.input = input;
  }

  Message next(int mostBytes, Charset charset) throws IOException {
    reading.lock();
    try {
      ByteBuffer header = ByteBuffer.wrap(read(5));
      char type = (char) header.get();
      int length = header.getInt();
      if (length < 4) {
        throw new Fatal(SqlState.PROTOCOL_VIOLATION, "invalid message length");
      } else if (length > mostBytes) {
        throw new Fatal(
            SqlState.PROGRAM_LIMIT_EXCEEDED,
            "a message may have at most "
                + LimitText.size(mostBytes)
                + LimitText.key("pg_message_size"));
      }
      return new Message(type, read(length - 4), charset);
    } finally {
      reading.unlock();
    }
  }

  /** Takes in what has arrived on the socket that it reads, to see whether that was the last. */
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
