package dev.quern.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * HTTP/1.1 over one loopback socket, on the caller's thread. The JDK's client hands each request
 * between threads, which on few cores would cost a good part of what is being measured.
 */
final class KeepAliveClient implements Closeable {
  static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
  private static final Duration TIMEOUT = Duration.ofMinutes(20);

  private final Socket socket;
  private final InputStream in;
  private final OutputStream out;

  KeepAliveClient(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout((int) TIMEOUT.toMillis());
    in = new BufferedInputStream(socket.getInputStream());
    out = new BufferedOutputStream(socket.getOutputStream());
  }

  /** Returns a client that posts each request to the path. */
  static QueryClient client(
      int port, String path, Function<JsonNode, List<List<@Nullable Object>>> rows)
      throws IOException {
    KeepAliveClient http = new KeepAliveClient(port);
    return new QueryClient() {
      @Override
      public Answer ask(String request) throws IOException {
        byte[] body = http.send("POST", path, request);
        return () -> rows.apply(JSON.readTree(body));
      }

      @Override
      public void close() throws IOException {
        http.close();
      }
    };
  }

  static List<@Nullable Object> row(Iterable<JsonNode> cells) {
    List<@Nullable Object> row = new ArrayList<>();
    cells.forEach(cell -> row.add(cell.isNull() ? null : cell.asText()));
    return row;
  }

  JsonNode json(String method, String path, String json) throws IOException {
    return JSON.readTree(send(method, path, json));
  }

  /** Sends a request and returns the response's body. Any status but 200 is a failure. */
  byte[] send(String method, String path, String json) throws IOException {
    byte[] request = json.getBytes(UTF_8);
    String head =
        method
            + " "
            + path
            + " HTTP/1.1\r\nHost: 127.0.0.1:"
            + socket.getPort()
            + "\r\nContent-Type: application/json\r\nContent-Length: "
            + request.length
            + "\r\n\r\n";
    out.write(head.getBytes(UTF_8));
    out.write(request);
    out.flush();
    String status = line();
    int length = -1;
    for (String header = line(); !header.isEmpty(); header = line()) {
      if (header.toLowerCase(Locale.ROOT).startsWith("content-length:")) {
        length = Integer.parseInt(header.substring(header.indexOf(':') + 1).trim());
      }
    }
    byte[] body = length >= 0 ? in.readNBytes(length) : chunks();
    if (!status.startsWith("HTTP/1.1 200")) {
      throw new IOException(
          path + " answered " + status + " to " + json + ": " + new String(body, UTF_8));
    }
    return body;
  }

  private byte[] chunks() throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    int size;
    do {
      size = Integer.parseInt(line(), 16);
      body.write(in.readNBytes(size));
      line();
    } while (size > 0);
    return body.toByteArray();
  }

  private String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("The server closed the connection");
      }
      line.append((char) next);
    }
    return line.toString().strip();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
