package dev.quern.state;

import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** The one connection on which a state database's transactions take turns. */
interface StateConnection extends AutoCloseable {
  <T> T inTransaction(Function<Handle, T> work);

  @Override
  void close();
}
