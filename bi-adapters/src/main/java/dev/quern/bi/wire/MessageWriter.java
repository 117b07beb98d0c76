package dev.quern.bi.wire;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.time.Duration;

/**
 * Frames messages and sends them. A write blocks while the client is not reading, which holds up
 * the query that produces the rows.
 */
final class MessageWriter {
  /**
   * Until it is this large, a result can be taken back and read again, if its source changes under
   * it.
   */
  private static final int SEND_AT_BYTES = 256 * 1024;

  private static final int INITIAL_BYTES = 4_096;

  private final OutputStream output;
  private ByteBuffer buffer = ByteBuffer.allocate(INITIAL_BYTES);
  private int complete;
  private long sent;
  private volatile long writingSince;

  MessageWriter(OutputStream output) {
    this.output = output;
  }

  /** Drops any message that was begun and, because of an error, never ended. */
  MessageWriter begin(char type) {
    buffer.position(complete);
    return letter(type).int32(0);
  }

  MessageWriter letter(char value) {
    room(1).put((byte) value);
    return this;
  }

  MessageWriter int16(int value) {
    room(2).putShort((short) value);
    return this;
  }

  MessageWriter int32(int value) {
    room(4).putInt(value);
    return this;
  }

  MessageWriter bytes(byte[] value) {
    room(value.length).put(value);
    return this;
  }

  /** A NUL in the text would end the field early. */
  MessageWriter string(String value, Charset charset) {
    return bytes(value.replace('\0', ' ').getBytes(charset)).letter('\0');
  }

  void end() {
    buffer.putInt(complete + 1, buffer.position() - complete - 1);
    complete = buffer.position();
    if (complete >= SEND_AT_BYTES) {
      send();
    }
  }

  long mark() {
    return sent + complete;
  }

  boolean retract(long mark) {
    if (mark >= sent) {
      complete = (int) (mark - sent);
    }
    return mark >= sent;
  }

  /** Sends everything, and releases a large buffer, since the connection may now idle for hours. */
  void flush() {
    send();
    if (buffer.capacity() > 8 * INITIAL_BYTES) {
      buffer = ByteBuffer.allocate(INITIAL_BYTES);
    }
  }

  boolean isStalled(Duration limit) {
    long since = writingSince;
    return since != 0 && System.nanoTime() - since > limit.toNanos();
  }

  private void send() {
    writingSince = System.nanoTime();
    try {
      output.write(buffer.array(), 0, complete);
    } catch (IOException e) {
      throw new QuernException(ErrorCode.CANCELLED, "the client went away", e);
    } finally {
      writingSince = 0;
      sent += complete;
      complete = 0;
    }
  }

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer =
          ByteBuffer.allocate(Math.max(2 * buffer.capacity(), buffer.position() + bytes))
              .put(buffer.flip());
    }
    return buffer;
  }
}
