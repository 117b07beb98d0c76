package dev.quern.model.access;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A user as policies see them. Names of roles and attributes are case-sensitive.
 *
 * @param attributes the values of each attribute, of which there may be several
 */
public record Identity(String name, Set<String> roles, Map<String, List<String>> attributes) {
  /** Lets a user run the server and read everyone's history. Policies still apply to it. */
  public static final String ADMIN = "admin";

  /** Lets a user refresh materializations. */
  public static final String REFRESHER = "refresher";

  /** Lets a user read {@code /q/metrics}. */
  public static final String MONITOR = "monitor";

  /** The roles for operator routes. An entitlement table or an acting account cannot give them. */
  public static final Set<String> OPERATOR_ROLES = Set.of(ADMIN, REFRESHER, MONITOR);

  public Identity {
    roles = Set.copyOf(roles);
    attributes = Map.copyOf(attributes);
  }

  /** Returns the identity of a client on a server without sign-in, where everyone is an admin. */
  public static Identity unverified(String name) {
    return new Identity(name, Set.of(ADMIN), Map.of());
  }

  public boolean isAdmin() {
    return roles.contains(ADMIN);
  }

  public List<String> attribute(String key) {
    return attributes.getOrDefault(key, List.of());
  }
}
