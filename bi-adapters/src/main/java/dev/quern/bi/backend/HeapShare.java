package dev.quern.bi.backend;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.concurrent.atomic.AtomicLong;

/** A part of the heap that many requests share, by their own estimates of what they hold. */
public final class HeapShare {
  /** Less than this is not counted, so that most requests touch nothing shared. */
  private static final long STEP_BYTES = 64 << 10;

  /** Claims below this have a reserve of their own, so that large ones cannot shut them out. */
  private static final long SMALL_BYTES = 1 << 20;

  private static final long RESERVE_BYTES = Runtime.getRuntime().maxMemory() / 32;

  private final long capacity;
  private final AtomicLong held = new AtomicLong();

  public HeapShare(long capacity) {
    this.capacity = capacity;
  }

  /** Returns a share that is the JVM's heap divided by {@code parts}. */
  public static HeapShare oneIn(int parts) {
    return new HeapShare(Runtime.getRuntime().maxMemory() / parts);
  }

  public Claim claim() {
    return new Claim();
  }

  public boolean isHalfTaken() {
    return held.get() > capacity / 2;
  }

  /** What one request holds. One thread grows it, and any may close it. */
  public final class Claim implements AutoCloseable {
    private volatile long counted;

    @GuardedBy("this")
    private boolean isClosed;

    private Claim() {}

    /** Raises the claim to a total of {@code bytes}, and returns false if there is no room. */
    public boolean growTo(long bytes) {
      return bytes - counted < STEP_BYTES || count(bytes);
    }

    public boolean isEmpty() {
      return counted == 0;
    }

    private synchronized boolean count(long bytes) {
      if (isClosed) {
        return true;
      }
      long more = bytes - counted;
      if (held.addAndGet(more) - (bytes < SMALL_BYTES ? RESERVE_BYTES : 0) > capacity) {
        held.addAndGet(-more);
        return false;
      }
      counted = bytes;
      return true;
    }

    @Override
    public synchronized void close() {
      if (counted > 0) {
        held.addAndGet(-counted);
      }
      counted = 0;
      isClosed = true;
    }
  }
}
