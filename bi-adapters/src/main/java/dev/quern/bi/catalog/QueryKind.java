package dev.quern.bi.catalog;

/** Says what a query needs in order to be answered. */
public enum QueryKind {
  /** It needs nothing of the catalog. */
  VIEWS,
  /** It selects one constant, as a pool does to test a connection. */
  PING,
  /** It reads no table, and its only system function is one that queries on views have too. */
  CURRENT_USER,
  /** It reads a system table, or reads no table and uses a system function or type. */
  CATALOG
}
