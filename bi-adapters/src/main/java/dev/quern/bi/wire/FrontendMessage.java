package dev.quern.bi.wire;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.Encodings;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;

/** A message from the client, read field by field. */
final class FrontendMessage {
  final char type;
  private final ByteBuffer body;
  private final Charset charset;

  FrontendMessage(char type, byte[] body, Charset charset) {
    this.type = type;
    this.body = ByteBuffer.wrap(body);
    this.charset = charset;
  }

  char letter() {
    return (char) require(1).get();
  }

  int count() {
    return Short.toUnsignedInt(require(2).getShort());
  }

  int int32() {
    return require(4).getInt();
  }

  byte[] bytes(int length) {
    require(length);
    byte[] bytes = new byte[length];
    body.get(bytes);
    return bytes;
  }

  byte[] rest() {
    return bytes(body.remaining());
  }

  String string() {
    int length = 0;
    while (require(length + 1).get(body.position() + length) != 0) {
      length++;
    }
    byte[] bytes = bytes(length);
    body.get();
    return Encodings.decode(bytes, charset);
  }

  /** Reads a list of format codes, as whether each is binary. */
  List<Boolean> formats() {
    List<Boolean> formats = new ArrayList<>();
    for (int left = count(); left > 0; left--) {
      int code = count();
      if (code > 1) {
        throw new PgException(SqlState.INVALID_PARAMETER_VALUE, "unsupported format code: " + code);
      }
      formats.add(code == 1);
    }
    return formats;
  }

  void end() {
    if (body.hasRemaining()) {
      throw malformed();
    }
  }

  private ByteBuffer require(int length) {
    if (length < 0 || length > body.remaining()) {
      throw malformed();
    }
    return body;
  }

  private static FatalException malformed() {
    return new FatalException(SqlState.PROTOCOL_VIOLATION, "invalid message format");
  }
}
