package dev.quern.history.usage;

import static java.util.function.Predicate.not;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.state.StateDatabase;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;

/** Keeps each account's totals: by day in the state database, and since the start in memory. */
public final class UsageLedger {
  private static final int DAYS_KEPT = 30;

  private final StateDatabase state;
  private final CostMeter meter;
  private final Accounts accounts;
  private final Clock clock;

  @GuardedBy("sinceStart")
  private final LedgerEntries sinceStart = new LedgerEntries();

  public UsageLedger(StateDatabase state, CostMeter meter, Accounts accounts, Clock clock) {
    this.state = state;
    this.meter = meter;
    this.accounts = accounts;
    this.clock = clock;
  }

  /** Books these entries, after adding to them the upkeep that the meter has collected. */
  public void post(LedgerEntries entries) {
    var upkeep = meter.take();
    if (!upkeep.isEmpty()) {
      CostAllocation shares = shares();
      upkeep.forEach((work, cost) -> shares.chargeUpkeep(work, cost, entries));
    }
    if (entries.isEmpty()) {
      return;
    }
    synchronized (sinceStart) {
      sinceStart.addAll(entries);
    }
    long today = today();
    state.write(
        db -> {
          DailyTotals.add(db, today, entries);
          DailyTotals.forgetUpTo(db, today - DAYS_KEPT);
        });
  }

  /** Returns the totals of the last 30 days in UTC, including today. */
  public Map<UsageAccount, Balance> retained() {
    return state
        .transaction(db -> DailyTotals.after(db, today() - DAYS_KEPT))
        .balances(shares().storage());
  }

  /** Returns the totals since the start from memory, and forgets accounts that no longer exist. */
  public Map<UsageAccount, Balance> sinceStart() {
    Map<UsageAccount, Long> storage = shares().storage();
    synchronized (sinceStart) {
      Map<UsageAccount, Balance> balances = sinceStart.balances(storage);
      for (UsageAccount gone : balances.keySet().stream().filter(not(accounts::exists)).toList()) {
        sinceStart.forget(gone);
        balances.remove(gone);
      }
      return balances;
    }
  }

  private CostAllocation shares() {
    return new CostAllocation(accounts.materializations());
  }

  private long today() {
    return LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC).toEpochDay();
  }
}
