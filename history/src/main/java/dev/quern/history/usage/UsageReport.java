package dev.quern.history.usage;

import dev.quern.state.MaterializationKey;
import dev.quern.warehouse.Cost;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Answered queries, their time, and what was spent and saved, the most expensive first. A
 * statement's time is shared equally among its aggregations, and an aggregation's among its
 * measures.
 *
 * @param housekeeping the cost of listing and dropping stored tables, which no view bears
 */
public record UsageReport(
    List<Line> views, List<Line> measures, List<Line> materializations, Cost housekeeping) {

  /** The use of the view, measure or materialization called {@code name}. */
  public record Line(String view, String name, Balance balance) {
    public long queries() {
      return balance.queries().counts().queries();
    }

    public long routed() {
      return balance.queries().counts().routed();
    }

    public long cached() {
      return balance.queries().counts().cached();
    }

    public Duration time() {
      return balance.queries().time();
    }
  }

  public static UsageReport of(Map<UsageAccount, Balance> balances) {
    return new UsageReport(
        lines(balances, UsageAccount.Kind.VIEW),
        lines(balances, UsageAccount.Kind.MEASURE),
        lines(balances, UsageAccount.Kind.MATERIALIZATION),
        balances.getOrDefault(UsageAccount.HOUSEKEEPING, Balance.NONE).totalCost());
  }

  /** Returns the balance of a materialization, even one that has been dropped. */
  public Balance balance(MaterializationKey key) {
    return materializations.stream()
        .filter(line -> new MaterializationKey(line.view(), line.name()).equals(key))
        .map(Line::balance)
        .findFirst()
        .orElse(Balance.NONE);
  }

  private static List<Line> lines(Map<UsageAccount, Balance> balances, UsageAccount.Kind kind) {
    return balances.entrySet().stream()
        .filter(entry -> entry.getKey().kind() == kind)
        .map(entry -> new Line(entry.getKey().view(), entry.getKey().name(), entry.getValue()))
        .sorted(
            Comparator.comparing(Line::time)
                .reversed()
                .thenComparing(Line::view)
                .thenComparing(Line::name))
        .toList();
  }
}
