package dev.quern.history.usage;

import dev.quern.model.table.DataType;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.ForwardingSession;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Times each call to a session, but not what its user does between them, such as sending rows. */
public final class MeteredSession extends ForwardingSession {

  private final Consumer<Cost> onClose;
  private long nanos;
  private boolean closed;

  /** Takes over {@code session}, and gives {@code onClose} its whole cost, once. */
  public MeteredSession(Session session, Consumer<Cost> onClose) {
    super(session);
    this.onClose = onClose;
  }

  @Override
  public Rows query(String sql, List<DataType> types) {
    Rows rows = super.query(sql, types);
    return new Rows() {
      @Override
      public @Nullable Object @Nullable [] next() {
        long began = System.nanoTime();
        try {
          return rows.next();
        } finally {
          nanos += System.nanoTime() - began;
        }
      }

      @Override
      public void close() {
        run(rows::close);
      }
    };
  }

  @Override
  public Cost cost() {
    Cost reported = session.cost();
    return new Cost(Duration.ofNanos(nanos), reported.cpu(), reported.bytesScanned());
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      run(session::close);
    } finally {
      onClose.accept(cost());
    }
  }

  @Override
  protected <T> T call(Supplier<T> call) {
    long began = System.nanoTime();
    try {
      return call.get();
    } finally {
      nanos += System.nanoTime() - began;
    }
  }
}
