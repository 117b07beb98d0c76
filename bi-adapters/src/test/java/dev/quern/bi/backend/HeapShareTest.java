package dev.quern.bi.backend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeapShareTest {
  private static final long MEBIBYTE = 1 << 20;

  private final HeapShare share = new HeapShare(10 * MEBIBYTE);

  @Test
  void aClaimHoldsItsRoomUntilItIsClosed() {
    HeapShare.Claim first = share.claim();
    HeapShare.Claim second = share.claim();

    assertThat(first.growTo(8 * MEBIBYTE)).isTrue();
    assertThat(second.growTo(3 * MEBIBYTE)).isFalse();
    first.close();
    first.close();
    assertThat(second.growTo(10 * MEBIBYTE)).isTrue();
    assertThat(second.growTo(11 * MEBIBYTE)).isFalse();
  }

  @Test
  void largeClaimsLeaveRoomForSmallOnes() {
    assertThat(share.claim().growTo(10 * MEBIBYTE)).isTrue();
    assertThat(share.claim().growTo(MEBIBYTE / 2)).isTrue();
  }

  @Test
  void aClosedClaimTakesNothing() {
    HeapShare.Claim gone = share.claim();
    gone.close();
    gone.growTo(9 * MEBIBYTE);

    assertThat(share.isHalfTaken()).isFalse();
  }
}
