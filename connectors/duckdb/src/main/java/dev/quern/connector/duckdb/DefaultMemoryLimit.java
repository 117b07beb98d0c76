package dev.quern.connector.duckdb;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** The embedded engine's memory limit where none is set. DuckDB's own knows nothing of the JVM. */
final class DefaultMemoryLimit {
  /** Code, threads and buffers. The Helm chart allows the same. */
  private static final long REST_OF_JVM = 400L << 20;

  private static final long LEAST = 256L << 20;

  private DefaultMemoryLimit() {}

  /** In a container, the machine's memory is the container's limit. */
  static long beside(long localTierBytes) {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return of(system.getTotalMemorySize(), Runtime.getRuntime().maxMemory(), localTierBytes);
  }

  static long of(long machineBytes, long heapBytes, long localTierBytes) {
    long tier = localTierBytes == 0 ? 0 : localTierBytes + MemoryEngine.WORKING_BYTES;
    // The rest is for the system, and for what the engine does not count.
    return Math.max(LEAST, (machineBytes - heapBytes - REST_OF_JVM - tier) / 4 * 3);
  }
}
