package dev.quern.server.auth;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.quern.model.access.Identity;
import dev.quern.server.config.AuthConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The claims of a token whose signature has been verified. */
record JwtClaims(JsonNode all) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static JwtClaims of(String verifiedToken) {
    try {
      return new JwtClaims(
          JSON.readTree(Base64.getUrlDecoder().decode(verifiedToken.split("\\.", -1)[1])));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Maps the claims to a credential as the settings say, or returns empty if they name nobody. */
  Optional<Credential> credential(AuthConfig.Oidc config) {
    Map<String, List<String>> attributes = new HashMap<>();
    config.attributeClaims().forEach((key, claim) -> attributes.put(key, values(claim)));
    Set<String> roles = Set.copyOf(values(config.rolesClaim()));
    Instant expiry = Instant.ofEpochSecond(all.path("exp").asLong());
    return values(config.nameClaim()).stream()
        .findFirst()
        .map(name -> new Credential.Token(new Identity(name, roles, attributes), expiry));
  }

  /**
   * Returns a claim's values. A name is tried whole before it is tried as a dotted path, since
   * issuers use both URLs and nested objects for claims.
   */
  private List<String> values(String name) {
    JsonNode claim = all.has(name) ? all.path(name) : all.at("/" + name.replace('.', '/'));
    List<JsonNode> items = new ArrayList<>();
    (claim.isArray() ? claim : List.of(claim)).forEach(items::add);
    return items.stream()
        .filter(item -> item.isValueNode() && !item.isNull())
        .map(JsonNode::asText)
        .filter(text -> !text.isEmpty())
        .toList();
  }
}
