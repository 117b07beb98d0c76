package dev.quern.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.bi.auth.ScramVerifier;
import java.util.List;
import org.junit.jupiter.api.Test;

class HashPasswordCommandTest {
  @Test
  void printsAHashOfTheLineItReads() {
    String printed = Outcome.piped("pass word\n", "hash-password").out().strip();
    ScramVerifier hash = ScramVerifier.parse(printed).orElseThrow();
    assertThat(hash.matches("pass word")).isTrue();
    assertThat(hash.matches("password")).isFalse();
  }

  @Test
  void secretsInTheWrongPlaceAreRefusedUnquoted() {
    for (Outcome refused :
        List.of(
            Outcome.quern("hash-password"),
            Outcome.quern("hash-password", "hunter2"),
            Outcome.quern("status", "--url=http://ana:hunter2@127.0.0.1:1"))) {
      assertThat(refused.status()).isEqualTo(2);
      assertThat(refused.out() + refused.err()).doesNotContain("hunter2");
    }
  }
}
