package dev.quern.materializer;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** This server's role among those that share its state. A server on its own always leads. */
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

  /** Returns the leader's URL, if another server leads and has advertised one. */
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
