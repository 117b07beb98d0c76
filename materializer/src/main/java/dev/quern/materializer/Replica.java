package dev.quern.materializer;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** This server's part in a group that shares state, or else its being alone. */
public final class Replica {
  private final @Nullable LeaderElection leadership;

  Replica(@Nullable LeaderElection leadership) {
    this.leadership = leadership;
  }

  public ReplicaRole role() {
    return leadership == null ? ReplicaRole.ALONE : leadership.role();
  }

  /** Says where the other servers can reach this one over HTTP. */
  public void advertise(String url) {
    if (leadership != null) {
      leadership.advertise(url);
    }
  }

  /** Empty unless another server leads, and has said where it is. */
  public Optional<String> leadersAddress() {
    return leadership == null ? Optional.empty() : leadership.leadersAddress();
  }

  /** Takes in the leader's changes now, rather than within the second. */
  public void catchUp() {
    if (leadership != null) {
      leadership.catchUp();
    }
  }

  void leave() {
    if (leadership != null) {
      leadership.close();
    }
  }
}
