package dev.quern.history.usage;

import dev.quern.warehouse.Work.Purpose;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Adds up tallies by account and purpose. It is not thread-safe. */
public final class LedgerEntries {
  private final Map<UsageAccount, Map<Purpose, Tally>> sums = new HashMap<>();

  /** Receives one sum. */
  interface Visitor {
    void visit(UsageAccount account, Purpose purpose, Tally tally);
  }

  public void add(UsageAccount account, Purpose purpose, Tally tally) {
    sums.computeIfAbsent(account, any -> new EnumMap<>(Purpose.class))
        .merge(purpose, tally, Tally::plus);
  }

  void forEach(Visitor visitor) {
    sums.forEach(
        (account, tallies) ->
            tallies.forEach((purpose, tally) -> visitor.visit(account, purpose, tally)));
  }

  boolean isEmpty() {
    return sums.isEmpty();
  }

  void forget(Predicate<UsageAccount> gone) {
    sums.keySet().removeIf(gone);
  }

  void addAll(LedgerEntries others) {
    others.forEach(this::add);
  }

  /** Returns a balance for each account that has entries or stores something. */
  Map<UsageAccount, Balance> balances(Map<UsageAccount, Long> storage) {
    Map<UsageAccount, Balance> balances = new HashMap<>();
    storage.forEach((account, bytes) -> balances.put(account, new Balance(Map.of(), bytes)));
    sums.forEach(
        (account, tallies) ->
            balances.put(account, new Balance(tallies, storage.getOrDefault(account, 0L))));
    return balances;
  }
}
