package dev.quern.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.bi.auth.ScramVerifier;
import dev.quern.server.config.AuthConfig;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The configured users at one moment, with their passwords hashed. */
final class Users {
  /** A password in the clear gains nothing from a slow hash. */
  private static final int PLAIN_ITERATIONS = 4096;

  private final Map<String, AuthConfig.User> byName = new HashMap<>();
  private final SortedMap<String, ScramVerifier> verifiers = new TreeMap<>();
  private final List<ScramVerifier> models;

  Users(List<AuthConfig.User> users) {
    for (AuthConfig.User user : users) {
      String name = user.identity().name();
      byName.put(name, user);
      AuthConfig.Password password = user.password();
      if (password != null) {
        verifiers.put(name, hash(password.text()));
      }
    }
    models =
        verifiers.isEmpty()
            ? List.of(hash(UUID.randomUUID().toString()))
            : List.copyOf(verifiers.values());
  }

  Optional<AuthConfig.User> find(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** What knowing the user's password proves. */
  Optional<Credential> credential(String name) {
    return find(name)
        .map(AuthConfig.User::password)
        .map(password -> new Credential.Password(name, password));
  }

  /** An unknown name gets one that looks and costs like some user's, and the same each time. */
  ScramVerifier verifier(String name) {
    int pick = ByteBuffer.wrap(digest(models.get(0).text(), name)).getInt(16);
    ScramVerifier model = models.get(Math.floorMod(pick, models.size()));
    ScramVerifier decoy = ScramVerifier.decoy(digest(model.text(), name), model.iterations());
    return verifiers.getOrDefault(name, decoy);
  }

  static byte[] digest(String key, String text) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
      return mac.doFinal(text.getBytes(UTF_8));
    } catch (GeneralSecurityException everyJdkHasIt) {
      throw new IllegalStateException(everyJdkHasIt);
    }
  }

  private static ScramVerifier hash(String text) {
    return ScramVerifier.parse(text).orElseGet(() -> ScramVerifier.of(text, PLAIN_ITERATIONS));
  }
}
