package dev.quern.history.usage;

import dev.quern.history.usage.Accounts.Materialized;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Work;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Says who pays for upkeep and storage. A view pays for all of its own, and what falls to a
 * materialization is shared equally among the measures that it stores.
 */
record CostAllocation(List<Materialized> materializations) {
  void chargeUpkeep(Work work, Cost cost, LedgerEntries entries) {
    Tally whole = Tally.of(cost);
    UsageAccount payer =
        work.view().isEmpty() ? UsageAccount.HOUSEKEEPING : UsageAccount.ofView(work.view());
    entries.add(payer, work.purpose(), whole);
    List<Materialized> served = materializations.stream().filter(it -> serves(work, it)).toList();
    for (Materialized materialization : served) {
      Tally share = whole.sharedBy(served.size());
      entries.add(account(materialization), work.purpose(), share);
      List<UsageAccount> measures = materialization.measures();
      measures.forEach(it -> entries.add(it, work.purpose(), share.sharedBy(measures.size())));
    }
  }

  Map<UsageAccount, Long> storage() {
    Map<UsageAccount, Long> stored = new HashMap<>();
    for (Materialized materialization : materializations) {
      if (materialization.isBuilt()) {
        long bytes = materialization.bytes();
        stored.merge(UsageAccount.ofView(materialization.view()), bytes, Long::sum);
        stored.put(account(materialization), bytes);
        List<UsageAccount> measures = materialization.measures();
        measures.forEach(it -> stored.merge(it, bytes / measures.size(), Long::sum));
      }
    }
    return stored;
  }

  /**
   * Tells whether work benefits a materialization. A freshness check benefits all that are built.
   * An estimate benefits none, since its rollup does not exist yet.
   */
  private static boolean serves(Work work, Materialized materialization) {
    return materialization.view().equals(work.view())
        && (work.purpose() == Work.Purpose.FRESHNESS
            ? materialization.isBuilt()
            : materialization.name().equals(work.materialization()));
  }

  private static UsageAccount account(Materialized materialization) {
    return UsageAccount.ofMaterialization(materialization.view(), materialization.name());
  }
}
