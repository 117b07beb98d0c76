package dev.quern.history.usage;

import static java.util.function.Predicate.not;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.state.Micros;
import dev.quern.state.StateDatabase;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Work;
import dev.quern.warehouse.Work.Purpose;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Keeps each account's totals: by day in the state database, and since the start in memory. */
public final class UsageLedger {
  private static final int DAYS_KEPT = 30;

  private static final String ADD =
      """
      INSERT INTO usage_totals AS t VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT (epoch_day, kind, view_name, name, purpose) DO UPDATE SET
        queries = t.queries + excluded.queries,
        routed = t.routed + excluded.routed,
        cached = t.cached + excluded.cached,
        duration = t.duration + excluded.duration,
        engine_time = t.engine_time + excluded.engine_time,
        cpu_time = t.cpu_time + excluded.cpu_time,
        bytes_scanned = t.bytes_scanned + excluded.bytes_scanned,
        saving = t.saving + excluded.saving,
        cache_saving = t.cache_saving + excluded.cache_saving
      """;
  private static final String SUM =
      """
      SELECT kind, view_name, name, purpose, sum(queries) AS queries, sum(routed) AS routed,
        sum(cached) AS cached, sum(duration) AS duration, sum(engine_time) AS engine_time,
        sum(cpu_time) AS cpu_time, sum(bytes_scanned) AS bytes_scanned, sum(saving) AS saving,
        sum(cache_saving) AS cache_saving
      FROM usage_totals WHERE epoch_day > ?
      GROUP BY kind, view_name, name, purpose
      """;

  private final StateDatabase state;
  private final Supplier<Map<Work, Cost>> meter;
  private final Accounts accounts;
  private final Clock clock;

  @GuardedBy("sinceStart")
  private final LedgerEntries sinceStart = new LedgerEntries();

  public UsageLedger(
      StateDatabase state, Supplier<Map<Work, Cost>> meter, Accounts accounts, Clock clock) {
    this.state = state;
    this.meter = meter;
    this.accounts = accounts;
    this.clock = clock;
  }

  /** Books these entries, after adding to them the upkeep that the meter has collected. */
  public void post(LedgerEntries entries) {
    var upkeep = meter.get();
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
    state.write(db -> store(db, today(), entries));
  }

  /** Returns the totals of the last 30 days in UTC, including today. */
  public Map<UsageAccount, Balance> retained() {
    return state
        .transaction(
            db ->
                db.select(SUM, today() - DAYS_KEPT)
                    .reduceResultSet(
                        new LedgerEntries(), (sums, row, context) -> addRow(sums, row)))
        .balances(shares().storage());
  }

  /** Returns the totals since the start from memory, and forgets accounts that no longer exist. */
  public Map<UsageAccount, Balance> sinceStart() {
    Map<UsageAccount, Long> storage = shares().storage();
    storage.keySet().removeIf(not(accounts::exists));
    synchronized (sinceStart) {
      sinceStart.forget(not(accounts::exists));
      return sinceStart.balances(storage);
    }
  }

  private CostAllocation shares() {
    return new CostAllocation(accounts.materializations());
  }

  private long today() {
    return LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC).toEpochDay();
  }

  private static void store(Handle db, long today, LedgerEntries entries) {
    PreparedBatch batch = db.prepareBatch(ADD);
    entries.forEach(
        (account, purpose, tally) ->
            batch.add(
                today,
                account.kind().name(),
                account.view(),
                account.name(),
                purpose.name(),
                tally.counts().queries(),
                tally.counts().routed(),
                tally.counts().cached(),
                Micros.of(tally.time()),
                Micros.of(tally.cost().time()),
                Micros.of(tally.cost().cpu()),
                tally.cost().bytesScanned(),
                // Micros.of would turn a negative saving into zero.
                TimeUnit.MICROSECONDS.convert(tally.saving()),
                Micros.of(tally.cacheSaving())));
    batch.execute();
    db.execute("DELETE FROM usage_totals WHERE epoch_day <= ?", today - DAYS_KEPT);
  }

  private static LedgerEntries addRow(LedgerEntries sums, ResultSet row) throws SQLException {
    var kind = UsageAccount.Kind.valueOf(row.getString("kind"));
    var account = new UsageAccount(kind, row.getString("view_name"), row.getString("name"));
    sums.add(account, Purpose.valueOf(row.getString("purpose")), tally(row));
    return sums;
  }

  private static Tally tally(ResultSet row) throws SQLException {
    return new Tally(
        new Tally.Counts(row.getLong("queries"), row.getLong("routed"), row.getLong("cached")),
        Micros.toDuration(row.getLong("duration")),
        new Cost(
            Micros.toDuration(row.getLong("engine_time")),
            Micros.toDuration(row.getLong("cpu_time")),
            row.getLong("bytes_scanned")),
        Micros.toDuration(row.getLong("saving")),
        Micros.toDuration(row.getLong("cache_saving")));
  }
}
