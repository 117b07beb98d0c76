package dev.quern.connector.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DefaultMemoryLimitTest {
  @Test
  void leavesMemoryForTheJvmAndTheLocalTier() {
    long gigabyte = 1L << 30;

    assertThat(DefaultMemoryLimit.of(4 * gigabyte, gigabyte, gigabyte / 4)).isEqualTo(1_428L << 20);
    assertThat(DefaultMemoryLimit.of(4 * gigabyte, gigabyte, 0)).isEqualTo(2_004L << 20);
    assertThat(DefaultMemoryLimit.of(gigabyte, gigabyte, 0)).isEqualTo(256L << 20);
  }
}
