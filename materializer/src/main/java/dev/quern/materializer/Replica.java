package dev.quern.materializer;

import java.util.Optional;

/** This server's role among those that share its state. */
public interface Replica {
  /** A server that keeps its state to itself, and so always leads. */
  Replica ALONE = () -> ReplicaRole.ALONE;

  ReplicaRole role();

  /** Says where the other servers can reach this one over HTTP. */
  default void advertise(String url) {}

  /** Returns the leader's URL, if another server leads and has advertised one. */
  default Optional<String> leadersAddress() {
    return Optional.empty();
  }

  /** Takes in the leader's changes now, rather than within the second. */
  default void catchUp() {}

  /** Gives up the lease, if this server holds it. */
  default void leave() {}
}
