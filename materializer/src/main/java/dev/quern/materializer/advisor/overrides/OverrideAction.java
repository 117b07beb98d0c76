package dev.quern.materializer.advisor.overrides;

/** What an operator can do to one of the advisor's rollups. */
public enum OverrideAction {
  /** Never retires it. */
  PIN,
  UNPIN,
  /** Removes it now, and builds none of its grain until there is new demand or a day has passed. */
  DROP,
  /** Removes it now if it exists, and never builds one of its grain. */
  VETO,
  /** Lifts a veto, or ends the wait after a drop. */
  UNVETO
}
