package dev.quern.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.quern.bi.auth.ScramVerifier;
import dev.quern.server.config.AuthConfig;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;

/** The configured users at one moment, with their passwords hashed. */
final class UserSnapshot {
  /** A password that is configured in plain text gains nothing from a slow hash. */
  private static final int PLAIN_ITERATIONS = 4096;

  private final Map<String, AuthConfig.User> byName = new HashMap<>();
  private final SortedMap<String, ScramVerifier> verifiers = new TreeMap<>();
  private final List<ScramVerifier> decoyTemplates;

  UserSnapshot(List<AuthConfig.User> users) {
    for (AuthConfig.User user : users) {
      String name = user.identity().name();
      byName.put(name, user);
      AuthConfig.Password password = user.password();
      if (password != null) {
        verifiers.put(name, hash(password.text()));
      }
    }
    decoyTemplates =
        verifiers.isEmpty()
            ? List.of(hash(UUID.randomUUID().toString()))
            : List.copyOf(verifiers.values());
  }

  Optional<AuthConfig.User> find(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** Returns the credential that the user's password earns. */
  Optional<Credential> credential(String name) {
    return find(name)
        .map(AuthConfig.User::password)
        .map(password -> new Credential.Password(name, password));
  }

  /**
   * Returns a user's verifier. An unknown name gets a stable decoy that looks and costs like a real
   * user's, so that sign-in does not reveal which names exist.
   */
  ScramVerifier verifier(String name) {
    int pick = ByteBuffer.wrap(digest(decoyTemplates.get(0).text(), name)).getInt(16);
    ScramVerifier template = decoyTemplates.get(Math.floorMod(pick, decoyTemplates.size()));
    ScramVerifier decoy = ScramVerifier.decoy(digest(template.text(), name), template.iterations());
    return verifiers.getOrDefault(name, decoy);
  }

  static byte[] digest(String key, String text) {
    return Hashing.hmacSha256(key.getBytes(UTF_8)).hashString(text, UTF_8).asBytes();
  }

  private static ScramVerifier hash(String text) {
    return ScramVerifier.parse(text).orElseGet(() -> ScramVerifier.of(text, PLAIN_ITERATIONS));
  }
}
