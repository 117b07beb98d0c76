package dev.quern.materializer.advisor.overrides;

/** What an operator can have done to one of the advisor's rollups. */
public enum OverrideAction {
  /** Never retire it. */
  PIN,
  UNPIN,
  /** Remove it now, and build none of its grain until demand comes anew or a day has passed. */
  DROP,
  /** Remove it now if it exists, and never build one of its grain. */
  VETO,
  /** Lift a veto, or end the wait after a drop. */
  UNVETO
}
