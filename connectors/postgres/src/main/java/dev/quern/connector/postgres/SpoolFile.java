package dev.quern.connector.postgres;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A queue of batches of rows, in a temporary file that no other process can open by name. */
final class SpoolFile implements AutoCloseable {
  private final Queue<Integer> lengths = new ArrayDeque<>();
  private @Nullable FileChannel file;
  private long head;
  private long tail;

  long unreadBytes() {
    return tail - head;
  }

  void add(List<@Nullable Object[]> rows) throws IOException {
    if (rows.isEmpty()) {
      return;
    }
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(rows.toArray(new Object[0][]));
    }
    if (file == null) {
      file = FileChannel.open(Files.createTempFile("quern", ".rows"), READ, WRITE, DELETE_ON_CLOSE);
    }
    bytes.writeTo(Channels.newOutputStream(file.position(tail)));
    lengths.add(bytes.size());
    tail += bytes.size();
  }

  List<@Nullable Object[]> take() throws IOException {
    FileChannel open = requireNonNull(file);
    byte[] bytes = Channels.newInputStream(open.position(head)).readNBytes(lengths.remove());
    head += bytes.length;
    if (head == tail) {
      head = 0;
      tail = 0;
    }
    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return Arrays.asList((@Nullable Object[][]) in.readObject());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
