package dev.quern.server.auth;

import dev.quern.model.access.Identity;
import java.util.Optional;

/** Roles and attributes that are kept outside the settings. */
public interface Entitlements {
  Entitlements NONE = name -> Optional.empty();

  /** Returns empty for a name that is not listed. It may block, and throws if it cannot be sure. */
  Optional<Identity> of(String name);
}
