package dev.quern.server.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.server.auth.SignInThrottle.Client;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SignInThrottleTest {
  private static final Client ANA = new Client("here", "ana");

  private final SignInThrottle throttle =
      new SignInThrottle(Clock.fixed(Instant.parse("2025-01-01T00:00:00Z"), ZoneOffset.UTC));

  @Test
  void aFewFailuresAreFreeAndLaterAttemptsQueueUpToABound() {
    fail(ANA, 2);
    assertThat(throttle.takeTurn(ANA)).isZero();
    fail(ANA, 1);
    assertThat(throttle.takeTurn(ANA)).hasMillis(125);
    assertThat(throttle.takeTurn(ANA)).hasMillis(250);
    fail(ANA, 20);
    assertThat(throttle.takeTurn(ANA)).hasMillis(2250);
    assertThatThrownBy(() -> throttle.takeTurn(ANA))
        .hasMessageContaining("too many failed sign-ins");
  }

  @Test
  void oneClientHoldsUpNoOther() {
    fail(ANA, 20);
    assertThat(throttle.takeTurn(new Client("there", "ana"))).isZero();
    assertThat(throttle.takeTurn(new Client("here", "bob"))).isZero();
  }

  @Test
  void tryingManyNamesSlowsAnAddressButNotItsRegulars() {
    throttle.succeeded(ANA);
    IntStream.range(0, 60).forEach(n -> fail(new Client("here", "user" + n), 1));
    assertThat(throttle.takeTurn(new Client("here", "bob"))).isPositive();
    assertThat(throttle.takeTurn(ANA)).isZero();
  }

  private void fail(Client client, int times) {
    IntStream.range(0, times).forEach(n -> throttle.failed(client));
  }
}
