package dev.quern.server.auth;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import dev.quern.model.access.Identity;
import dev.quern.model.access.Requester;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.config.AuthConfig;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the roles and attributes that a credential gives at this moment. */
public final class Authorizer {
  private final LiveUsers users;
  private final Entitlements entitlements;
  private final Clock clock;

  public Authorizer(LiveUsers users, Entitlements entitlements, Clock clock) {
    this.users = users;
    this.entitlements = entitlements;
    this.clock = clock;
  }

  /**
   * Returns the roles that give access to operator routes, without asking the warehouse. An account
   * has none while it acts for another viewer.
   */
  public Set<String> operatorRoles(Credential credential, @Nullable String viewer) {
    Identity own = own(credential);
    // While no user can be read, an admin must still be able to see the faults.
    if (credential instanceof Credential.Password && !users.areUnreadable()) {
      requireNoBrokenEdit(credential.name());
    }
    if (isSelf(credential, viewer) || credential instanceof Credential.Unverified) {
      return Sets.intersection(own.roles(), Identity.OPERATOR_ROLES);
    }
    requireMayActFor(credential, requireNonNull(viewer));
    return Set.of();
  }

  /** Returns the identity that policies see. A viewer inherits nothing from the acting account. */
  public Requester requester(Credential credential, @Nullable String viewer) {
    String name = requireNonNullElse(viewer, credential.name());
    if (credential instanceof Credential.Unverified) {
      return new Requester(credential.name(), Identity.unverified(name));
    }
    Identity own = own(credential);
    if (credential instanceof Credential.Password) {
      requireNoBrokenEdit(credential.name());
      requireNoBrokenEdit(name);
    }
    if (isSelf(credential, viewer)) {
      Optional<Identity> listed = entitlements.of(name).map(Authorizer::withoutOperatorRoles);
      return Requester.of(listed.map(more -> merge(own, more)).orElse(own));
    }
    requireMayActFor(credential, name);
    Optional<Identity> configured = users.current().find(name).map(AuthConfig.User::identity);
    Optional<Identity> named =
        Stream.concat(configured.stream(), entitlements.of(name).stream())
            .reduce(Authorizer::merge);
    if (named.isEmpty()) {
      throw forbidden("viewer '" + name + "' is neither in auth.users nor in an entitlement table");
    }
    return new Requester(credential.name(), withoutOperatorRoles(named.get()));
  }

  /**
   * Returns whether the token has expired, or the user has been removed or given another password.
   */
  public boolean hasLapsed(Credential credential) {
    return credential instanceof Credential.Token token
        ? !clock.instant().isBefore(token.expiry())
        : credential instanceof Credential.Password password && user(password).isEmpty();
  }

  /**
   * Refuses a user whom a broken edit may have changed, since it may have meant to revoke rights.
   */
  private void requireNoBrokenEdit(String name) {
    AuthConfig.User user = users.current().find(name).orElse(null);
    if (user != null && (users.areUnreadable() || users.isEdited(user))) {
      throw forbidden(
          "quern.yaml has faults, and may change the rights of '"
              + name
              + "', who has none until it is fixed; quern validate lists the faults");
    }
  }

  private static boolean isSelf(Credential credential, @Nullable String viewer) {
    return viewer == null || viewer.equals(credential.name());
  }

  private Identity own(Credential credential) {
    if (credential instanceof Credential.Token token) {
      if (hasLapsed(token)) {
        throw lapsed();
      }
      return token.identity();
    }
    return credential instanceof Credential.Password password
        ? user(password).orElseThrow(Authorizer::lapsed).identity()
        : Identity.unverified(credential.name());
  }

  private Optional<AuthConfig.User> user(Credential.Password proved) {
    return users
        .current()
        .find(proved.name())
        .filter(user -> proved.password().equals(user.password()));
  }

  private static QuernException forbidden(String why) {
    return new QuernException(ErrorCode.FORBIDDEN, why);
  }

  private static QuernException lapsed() {
    return new QuernException(
        ErrorCode.UNAUTHENTICATED, "the token or password is no longer valid; sign in again");
  }

  private void requireMayActFor(Credential credential, String viewer) {
    if (!(credential instanceof Credential.Password password
        && user(password).filter(it -> it.mayActFor(viewer)).isPresent())) {
      throw forbidden(
          "'%s' may not act for '%s'; see acts_for in auth.users"
              .formatted(credential.name(), viewer));
    }
  }

  private static Identity withoutOperatorRoles(Identity someone) {
    Set<String> roles = Sets.difference(someone.roles(), Identity.OPERATOR_ROLES);
    return new Identity(someone.name(), roles, someone.attributes());
  }

  private static Identity merge(Identity one, Identity other) {

    Map<String, List<String>> attributes = new HashMap<>(one.attributes());
    for (var attribute : other.attributes().entrySet()) {
      attributes.merge(
          attribute.getKey(),
          attribute.getValue(),
          (a, b) -> Stream.concat(a.stream(), b.stream()).distinct().toList());
    }
    return new Identity(one.name(), Sets.union(one.roles(), other.roles()), attributes);
  }
}
