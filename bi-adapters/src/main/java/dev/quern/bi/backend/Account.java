package dev.quern.bi.backend;

/** Someone who has signed in. Equal accounts must be allowed to see the same things. */
public interface Account {
  String name();

  /** Returns the account of a viewer on whose behalf this one asks, or fails if it may not. */
  Account actingFor(String viewer);

  /**
   * Returns whether its password or token has expired, which ends its connections. Never blocks.
   */
  default boolean hasLapsed() {
    return false;
  }
}
