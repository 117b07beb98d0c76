package dev.quern.server.http.guard;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Says who may call a route besides an admin. A route without it is for admins alone. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Allowed {
  /** Allows whoever has signed in. Such a route must show only what that viewer may see. */
  String VIEWERS = "*";

  /** Names a role, or {@link #VIEWERS}. */
  String value();
}
