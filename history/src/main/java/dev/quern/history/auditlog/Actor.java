package dev.quern.history.auditlog;

import dev.quern.model.access.Peer;
import dev.quern.model.access.Requester;
import dev.quern.state.StoredText;
import org.jspecify.annotations.Nullable;

/**
 * Identifies who did something. Every field is null for the server itself.
 *
 * @param account the name that signed in, or tried to
 * @param viewer for whom it asked: itself, unless it named someone
 */
public record Actor(@Nullable String account, @Nullable String viewer, @Nullable Peer peer) {
  public static final Actor SERVER = new Actor(null, null, null);

  private static final int LONGEST_NAME = 256;

  public Actor {
    account = StoredText.orNull(account, LONGEST_NAME);
    viewer = StoredText.orNull(viewer, LONGEST_NAME);
  }

  public static Actor of(Requester requester, @Nullable Peer peer) {
    return new Actor(requester.account(), requester.viewer().name(), peer);
  }

  public @Nullable String protocol() {
    return peer == null ? null : peer.protocol();
  }

  public @Nullable String address() {
    return peer == null ? null : peer.address();
  }
}
