package dev.quern.history.usage;

import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Work.Purpose;
import java.time.Duration;
import java.util.Map;

/**
 * What an account has cost and saved over some time. Savings are engine time, and may be negative.
 *
 * @param storageBytes what it stores now, with the tables that only refreshes read
 */
public record Balance(Map<Purpose, Tally> byPurpose, long storageBytes) {
  public static final Balance NONE = new Balance(Map.of(), 0);

  public Balance {
    byPurpose = Map.copyOf(byPurpose);
  }

  public Tally queries() {
    return byPurpose.getOrDefault(Purpose.QUERY, Tally.NONE);
  }

  public Cost cost(Purpose purpose) {
    return byPurpose.getOrDefault(purpose, Tally.NONE).cost();
  }

  /** Returns the cost of queries and upkeep together. */
  public Cost totalCost() {
    return byPurpose.values().stream().map(Tally::cost).reduce(Cost.NONE, Cost::plus);
  }

  /** Returns the cost of refreshes, freshness checks, estimates and verifications. */
  public Cost upkeep() {
    return totalCost().minus(cost(Purpose.QUERY));
  }

  /** Returns what its routed and cached queries saved, compared with running on the source. */
  public Duration grossSaving() {
    return queries().saving();
  }

  public Duration netSaving() {
    return grossSaving().minus(upkeep().time());
  }
}
