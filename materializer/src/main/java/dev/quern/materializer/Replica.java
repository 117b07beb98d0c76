package dev.quern.materializer;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** This server's part in a group that shares state, or else its being alone. */
public final class Replica {
  private final @Nullable LeaderElection election;

  Replica(@Nullable LeaderElection election) {
    this.election = election;
  }

  public ReplicaRole role() {
    return election == null ? ReplicaRole.ALONE : election.role();
  }

  /** Says where the other servers can reach this one over HTTP. */
  public void advertise(String url) {
    if (election != null) {
      election.advertise(url);
    }
  }

  /** Empty unless another server leads, and has said where it is. */
  public Optional<String> leadersAddress() {
    return election == null ? Optional.empty() : election.leadersAddress();
  }

  /** Takes in the leader's changes now, rather than within the second. */
  public void catchUp() {
    if (election != null) {
      election.catchUp();
    }
  }

  void leave() {
    if (election != null) {
      election.close();
    }
  }
}
