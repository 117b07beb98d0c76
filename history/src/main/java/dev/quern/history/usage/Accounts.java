package dev.quern.history.usage;

import java.util.List;

/** Tells the ledger what there is to charge costs to. */
public interface Accounts {
  /** A materialization, with the measures that it stores. Its size is zero until it is built. */
  record Materialized(
      String view, String name, List<UsageAccount> measures, boolean isBuilt, long bytes) {}

  List<Materialized> materializations();

  /** Tells whether the account's view, measure or materialization is still served. */
  boolean exists(UsageAccount account);
}
