package dev.quern.history.usage;

import dev.quern.state.Micros;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Work.Purpose;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Reads and writes the table that has one row for each day, account and purpose. */
final class DailyTotals {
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

  private DailyTotals() {}

  static void add(Handle db, long day, LedgerEntries entries) {
    PreparedBatch batch = db.prepareBatch(ADD);
    entries.forEach(
        (account, purpose, tally) ->
            batch.add(
                day,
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
  }

  static void forgetUpTo(Handle db, long day) {
    db.execute("DELETE FROM usage_totals WHERE epoch_day <= ?", day);
  }

  static LedgerEntries after(Handle db, long day) {
    return db.select(SUM, day)
        .reduceResultSet(
            new LedgerEntries(),
            (entries, row, context) -> {
              entries.add(account(row), Purpose.valueOf(row.getString("purpose")), tally(row));
              return entries;
            });
  }

  private static UsageAccount account(ResultSet row) throws SQLException {
    return new UsageAccount(
        UsageAccount.Kind.valueOf(row.getString("kind")),
        row.getString("view_name"),
        row.getString("name"));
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
