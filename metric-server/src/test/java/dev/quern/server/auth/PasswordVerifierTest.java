package dev.quern.server.auth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.bi.auth.ScramVerifier;
import dev.quern.model.access.Identity;
import dev.quern.server.config.AuthConfig;
import dev.quern.server.config.ProjectLoader;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PasswordVerifierTest {
  private final LiveUsers users =
      new LiveUsers(
          new ProjectLoader(Path.of("unread"), Map.of()),
          List.of(
              new AuthConfig.User(
                  new Identity("ana", Set.of(), Map.of()),
                  new AuthConfig.Password(ScramVerifier.of("right", 5000).text()),
                  Set.of())));

  @Test
  void aRightPasswordIsHashedOnlyOnce() {
    PasswordVerifier passwords = new PasswordVerifier(users, Clock.systemUTC());
    assertThat(passwords.check("here", "ana", "right").join()).isPresent();
    assertThat(passwords.check("here", "ana", "wrong").join()).isEmpty();
    // With its threads gone, it can only answer from memory.
    passwords.close();
    assertThat(passwords.check("here", "ana", "right").getNow(Optional.empty())).isPresent();
  }

  @Test
  void anUnknownUserGetsASteadyChallengeOfTheUsualCost() {
    ScramVerifier decoy = users.current().verifier("nobody");
    assertThat(decoy.iterations()).isEqualTo(5000);
    assertThat(decoy.matches("right")).isFalse();
    assertThat(decoy.salt())
        .isEqualTo(users.current().verifier("nobody").salt())
        .isNotEqualTo(users.current().verifier("other").salt());
  }
}
