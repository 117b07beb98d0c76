package dev.quern.bi.session;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.bi.backend.HeapShare;
import dev.quern.bi.backend.Query;
import dev.quern.bi.backend.QuerySource;
import dev.quern.bi.backend.ResultSink;
import dev.quern.bi.type.ResultColumn;
import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A result that is read in parts. A thread runs the query a bounded way ahead of the client, so a
 * small result is whole, and has been checked against its sources, before any of it is sent.
 */
final class RowStream implements ResultSink {
  private static final long READ_AHEAD_BYTES = 1 << 20;

  /** What is known before the first row. */
  record Header(List<ResultColumn> columns, List<String> notices) {}

  /** This limits how much the streams of all connections together may read ahead. */
  private static final HeapShare READ_AHEAD = HeapShare.oneIn(4);

  private final HeapShare.Claim claim = READ_AHEAD.claim();

  @GuardedBy("this")
  private long bytes;

  private final Cancellation cancellation = new Cancellation();

  /** Only the thread that reads the stream uses this and {@link #isExhausted}. */
  private final Deque<@Nullable Object[]> handedOver = new ArrayDeque<>();

  @GuardedBy("this")
  private final List<@Nullable Object[]> waiting = new ArrayList<>();

  @GuardedBy("this")
  private long waitingBytes;

  @GuardedBy("this")
  private @Nullable Header header;

  @GuardedBy("this")
  private @Nullable RuntimeException failure;

  @GuardedBy("this")
  private boolean isEnded;

  @GuardedBy("this")
  private boolean isBeingRead;

  private boolean isExhausted;

  private RowStream() {}

  static RowStream open(QuerySource source, Query query, Executor threads) {
    var stream = new RowStream();
    stream.cancellation.onCancel(stream::wake);
    stream.cancellation.onCancel(stream.claim::close);
    threads.execute(() -> stream.produce(source, query));
    return stream;
  }

  /** Cancelling the statement that reads the stream must stop the query too. */
  void follow(Cancellation reader) {
    reader.onCancel(() -> cancellation.cancel("canceling statement"));
  }

  synchronized Header header() {
    if (!isBeingRead) {
      awaitBatch();
    }
    return requireNonNull(header);
  }

  /** Returns the next row, or null after the last. */
  @Nullable Object @Nullable [] next() {
    if (handedOver.isEmpty()) {
      takeBatch();
      isExhausted = handedOver.isEmpty();
      if (isExhausted) {
        claim.close();
      }
    }
    return handedOver.poll();
  }

  synchronized boolean isRunning() {
    return !isEnded;
  }

  /** Until the client has asked past the last row, it cannot know that it has them all. */
  synchronized boolean isPartRead() {
    return !isExhausted && failure == null;
  }

  void close() {
    cancellation.cancel("the client closed the result");
  }

  @Override
  public synchronized void start(List<ResultColumn> columns, List<String> notices) {
    if (isBeingRead) {
      throw ResultSender.sourceChanged();
    }
    header = new Header(columns, notices);
    waiting.clear();
    waitingBytes = 0;
  }

  @Override
  public synchronized void accept(@Nullable Object[] row) {
    waiting.add(row);
    for (Object value : row) {
      int size = 32 + (value instanceof String text ? text.length() : 0);
      waitingBytes += size;
      bytes += size;
    }
    // One batch may be with the reader while the next one fills.
    if (!claim.growTo(Math.min(bytes, waitingBytes + READ_AHEAD_BYTES))) {
      throw new QuernException(
          ErrorCode.OVERLOADED, "too many cursors and results lie part read; try again shortly");
    }
    if (isFull()) {
      notifyAll();
      while (isFull()) {
        await();
      }
    }
  }

  private void produce(QuerySource source, Query query) {
    RuntimeException outcome = new IllegalStateException("the query's thread died");
    try {
      source.run(query, this, cancellation);
      outcome = null;
    } catch (RuntimeException e) {
      outcome = e;
    } finally {
      end(outcome);
    }
  }

  private synchronized void end(@Nullable RuntimeException outcome) {
    failure = outcome;
    if (outcome != null) {
      waiting.clear();
      claim.close();
    }
    isEnded = true;
    notifyAll();
  }

  private synchronized void takeBatch() {
    awaitBatch();
    handedOver.addAll(waiting);
    waiting.clear();
    waitingBytes = 0;
    notifyAll();
  }

  @GuardedBy("this")
  private void awaitBatch() {
    while (!isEnded && !isFull()) {
      await();
    }
    if (failure != null) {
      throw failure;
    }
    isBeingRead = true;
  }

  @GuardedBy("this")
  private boolean isFull() {
    return waitingBytes >= READ_AHEAD_BYTES;
  }

  private synchronized void wake() {
    notifyAll();
  }

  @SuppressWarnings("WaitNotInLoop") // its callers loop
  @GuardedBy("this")
  private void await() {
    cancellation.check();
    try {
      wait();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new QuernException(
          ErrorCode.CANCELLED, "the query was stopped while its client read", e);
    }
  }
}
