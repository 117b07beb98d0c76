package dev.quern.bench;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One connection to a system under test. */
interface QueryClient extends AutoCloseable {
  /** Returns once the whole answer has arrived. This is the part that is timed. */
  Answer ask(String request) throws IOException, SQLException;

  @Override
  void close() throws IOException, SQLException;

  /** An answer, which is decoded only if it is checked. */
  interface Answer {
    List<List<@Nullable Object>> rows() throws IOException;
  }
}
