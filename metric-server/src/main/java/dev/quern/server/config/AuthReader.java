package dev.quern.server.config;

import dev.quern.bi.auth.ScramVerifier;
import dev.quern.model.access.Identity;
import dev.quern.model.table.TableName;
import dev.quern.model.view.Snippet;
import dev.quern.model.yaml.AllowedKeys;
import dev.quern.model.yaml.Durations;
import dev.quern.model.yaml.InvalidValue;
import dev.quern.model.yaml.Scalars;
import dev.quern.model.yaml.UniqueNames;
import dev.quern.model.yaml.YamlMapping;
import dev.quern.model.yaml.YamlValue;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the {@code auth} settings. No fault shows a password. */
final class AuthReader {
  private static final AllowedKeys AUTH =
      AllowedKeys.of("'auth'", "users", "oidc", "entitlements", "open_metrics");
  private static final AllowedKeys USER =
      AllowedKeys.of("a user", "name", "password", "roles", "attributes", "acts_for");
  private static final AllowedKeys OIDC =
      AllowedKeys.of(
          "'oidc'", "issuer", "audience", "roles_claim", "name_claim", "attribute_claims");
  private static final AllowedKeys ENTITLEMENTS =
      AllowedKeys.of("'entitlements'", "table", "max_staleness");
  private static final Pattern SAFE_ISSUER =
      Pattern.compile(
          "(https://[^/?#@\\s]+|http://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?)(/[^?#\\s]*)?");

  private AuthReader() {}

  /** Reads {@code auth}. An empty one is a fault, since it would silently let everyone in. */
  static Optional<AuthConfig> read(YamlMapping config) {
    return config.given("auth").flatMap(value -> value.block(AUTH)).map(AuthReader::auth);
  }

  private static AuthConfig auth(YamlMapping auth) {
    auth.requireAny("'users' or 'oidc'", "users", "oidc");
    UniqueNames names = new UniqueNames();
    return new AuthConfig(
        auth.each("users", USER, user -> user(user, names)),
        auth.block("oidc", OIDC).flatMap(AuthReader::oidc).orElse(null),
        auth.block("entitlements", ENTITLEMENTS).flatMap(AuthReader::entitlements).orElse(null),
        auth.get("open_metrics", Scalars::flag).orElse(false));
  }

  private static Optional<AuthConfig.User> user(YamlMapping user, UniqueNames names) {
    Optional<Snippet> name = user.uniqueName(names);
    AuthConfig.Password password =
        user.given("password").flatMap(value -> value.secret(AuthReader::password)).orElse(null);
    Set<String> roles = Set.copyOf(user.texts("roles"));
    Map<String, List<String>> attributes = new HashMap<>();
    entries(user, "attributes").forEach((key, values) -> attributes.put(key, values.texts()));
    Set<String> actsFor = Set.copyOf(user.texts("acts_for"));
    return name.map(
        given ->
            new AuthConfig.User(new Identity(given.text(), roles, attributes), password, actsFor));
  }

  private static AuthConfig.Password password(String given) {
    // A final line end comes from the file that held the secret.
    String text = given.replaceFirst("\\R\\z", "");
    if (text.isEmpty()) {
      throw new InvalidValue("it is empty; leave the key out for a viewer who never signs in");
    }
    if (ScramVerifier.looksLikeOne(text) && ScramVerifier.parse(text).isEmpty()) {
      throw new InvalidValue("expected the whole line that quern hash-password prints");
    }
    return new AuthConfig.Password(text);
  }

  private static Optional<AuthConfig.Oidc> oidc(YamlMapping oidc) {
    Optional<String> issuer =
        oidc.require("issuer").flatMap(value -> value.secret(AuthReader::issuer));
    Optional<Snippet> audience = oidc.require("audience").flatMap(YamlValue::snippet);
    String roles = oidc.text("roles_claim").orElse("groups");
    // An issuer must keep only this claim unique and stable. Users can often edit the others.
    String name = oidc.text("name_claim").orElse("sub");
    Map<String, String> attributes = new HashMap<>();
    entries(oidc, "attribute_claims")
        .forEach((key, claim) -> claim.text().ifPresent(text -> attributes.put(key, text)));
    return issuer.flatMap(
        url ->
            audience.map(
                us -> new AuthConfig.Oidc(url, us.text(), roles, name, Map.copyOf(attributes))));
  }

  /** Requires HTTPS, since whoever can alter the issuer's keys in transit can sign in as anyone. */
  private static String issuer(String text) {
    if (!SAFE_ISSUER.matcher(text.strip()).matches()) {
      throw new InvalidValue("expected an https:// address; http:// is for localhost only");
    }
    return text.strip();
  }

  private static Optional<AuthConfig.Entitlements> entitlements(YamlMapping entitlements) {
    Duration staleness =
        entitlements.get("max_staleness", Durations::parse).orElse(Duration.ofMinutes(1));
    return entitlements
        .require("table")
        .flatMap(value -> value.as(AuthReader::table))
        .map(table -> new AuthConfig.Entitlements(table, staleness));
  }

  private static TableName table(String text) {
    List<String> parts = List.of(text.split("\\.", -1));
    if (parts.contains("")) {
      throw new InvalidValue("expected the name of a table, such as hr.entitlements");
    }
    return new TableName(parts);
  }

  private static Map<String, YamlValue> entries(YamlMapping block, String key) {
    return block.get(key).map(YamlValue::entries).orElse(Map.of());
  }
}
