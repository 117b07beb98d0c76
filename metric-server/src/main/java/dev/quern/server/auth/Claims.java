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

/** Reads a verified token's claims as the settings say. */
record Claims(JsonNode all) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static Claims of(String verifiedToken) {
    try {
      return new Claims(
          JSON.readTree(Base64.getUrlDecoder().decode(verifiedToken.split("\\.", -1)[1])));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Empty if the token names nobody. */
  Optional<Credential> credential(AuthConfig.Oidc config) {
    Map<String, List<String>> attributes = new HashMap<>();
    config.attributeClaims().forEach((key, claim) -> attributes.put(key, values(claim)));
    Set<String> roles = Set.copyOf(values(config.rolesClaim()));
    Instant expiry = Instant.ofEpochSecond(all.path("exp").asLong());
    return values(config.nameClaim()).stream()
        .findFirst()
        .map(name -> new Credential.Token(new Identity(name, roles, attributes), expiry));
  }

  /** A name that no claim has is a path, since both URLs and nested claims are in use. */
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
