package dev.quern.materializer;

/** This server's role among those that share its state. The names are part of the API. */
public enum ReplicaRole {
  /** It keeps its state to itself. */
  ALONE,
  /** It holds the lease, and so refreshes and advises. */
  LEADER,
  FOLLOWER,
  /** It cannot reach the state database, and answers from what it last knew. */
  CUT_OFF;

  public boolean leads() {
    return this == ALONE || this == LEADER;
  }
}
