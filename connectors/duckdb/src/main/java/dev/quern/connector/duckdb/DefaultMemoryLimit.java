package dev.quern.connector.duckdb;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** Computes the embedded engine's default memory limit. DuckDB's own default ignores the JVM. */
final class DefaultMemoryLimit {
  /** The JVM needs this much for code, threads and buffers. The Helm chart allows the same. */
  private static final long REST_OF_JVM = 400L << 20;

  private static final long LEAST = 256L << 20;

  private DefaultMemoryLimit() {}

  /** Leaves room for the local tier. In a container, the machine's memory is the container's. */
  static long beside(long localTierBytes) {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return of(system.getTotalMemorySize(), Runtime.getRuntime().maxMemory(), localTierBytes);
  }

  static long of(long machineBytes, long heapBytes, long localTierBytes) {
    long tier = localTierBytes == 0 ? 0 : localTierBytes + MemoryEngine.WORKING_BYTES;
    // The last quarter is left for the system, and for memory that the engine does not count.
    return Math.max(LEAST, (machineBytes - heapBytes - REST_OF_JVM - tier) / 4 * 3);
  }
}
