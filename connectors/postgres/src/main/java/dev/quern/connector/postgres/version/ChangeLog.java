package dev.quern.connector.postgres.version;

import static java.util.stream.Collectors.joining;

import dev.quern.connector.postgres.catalog.PortableColumn;
import dev.quern.connector.postgres.catalog.PostgresTable;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.jdbc.MetadataRow;
import dev.quern.warehouse.jdbc.Sql;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;
import java.util.Optional;

/** Reads what {@code capture.sql} has logged of one source since a checkpoint. */
record ChangeLog(
    JdbcRunner statements,
    PostgresTable source,
    List<String> needed,
    CaptureState.Captured now,
    CaptureCheckpoint since) {
  private static final int ADDED = 1;
  private static final int REMOVED = -1;

  /** Counts the log's entries, before additions and removals have cancelled out. */
  private static final String COUNT_ENTRIES =
      """
      SELECT coalesce(sum(entries) FILTER (WHERE sign = 0), 0),
        count(*) FILTER (WHERE sign <> 0 AND descendants IS DISTINCT FROM quern_watch.descendants(source)),
        coalesce(sum(entries) FILTER (WHERE sign = 1), 0), coalesce(sum(entries) FILTER (WHERE sign = -1), 0),
        count(*) FILTER (WHERE sign <> 0 AND NOT complete)
      FROM (SELECT source, descendants, sign, %3$s AS complete, count(*) AS entries FROM quern_watch.changes
        WHERE source = ANY (%1$s) AND xact >= pg_snapshot_xmin(%2$s)
          AND (sign = 0 OR NOT pg_visible_in_snapshot(xact, %2$s))
        GROUP BY 1, 2, 3, 4) kinds
      """;

  /** The series tells the planner the row count. OFFSET makes it parse each row only once. */
  private static final String ROWS =
      "(SELECT %s FROM ROWS FROM (%s, generate_series(1, %s)) AS net (contents, n) OFFSET 0) AS net";

  Change read() {
    Optional<CaptureCheckpoint.Precondition> broken = now.checkpoint().brokenSince(since);
    if (broken.isPresent()) {
      return new Change.Unknown(broken.get().violation);
    }
    String complete =
        now.logsWholeRows() ? "true" : "jsonb_exists_all(contents, " + Sql.texts(needed) + ")";
    String sql = COUNT_ENTRIES.formatted(members(), snapshot(), complete);
    MetadataRow counts = statements.aggregate(sql);
    long pruned = counts.number(0);
    long throughOtherPartitions = counts.number(1);
    long added = counts.number(2);
    long removed = counts.number(3);
    long incomplete = counts.number(4);
    if (pruned > 0) {
      return new Change.Unknown(
          "its log was pruned since the last refresh; refresh more often, or raise quern_watch.retention");
    }
    if (throughOtherPartitions > 0) {
      return new Change.Unknown(CaptureCheckpoint.Precondition.PARTITIONS.violation);
    }
    if (incomplete > 0) {
      return new Change.Unknown(
          "some changes were logged before a refresh had asked for these columns");
    }
    long cancelled = removed == 0 ? 0 : added - count(net(ADDED));
    return change(added - cancelled, removed - cancelled);
  }

  private Change change(long added, long removed) {
    if (removed == 0) {
      return added == 0
          ? new Change.None()
          : new Change.Appended(slice(ADDED, added), null, rows(added) + " added");
    }
    if (removesNaN(removed)) {
      return new Change.Unknown(
          "a numeric NaN or infinity was removed, which cannot be subtracted");
    }
    return new Change.Edited(
        slice(ADDED, added),
        slice(REMOVED, removed),
        null,
        rows(added) + " added, " + removed + " removed");
  }

  /** Finds an infinity too, since zero times an infinity is NaN. */
  private boolean removesNaN(long removed) {
    String decimals =
        source.columns().stream()
            .filter(column -> column.type().kind() == DataType.Kind.DECIMAL)
            .map(column -> "CAST(" + Sql.name(column.name()) + " AS numeric) * 0")
            .collect(joining(", "));
    return !decimals.isEmpty()
        && count(parsed(REMOVED, removed) + " WHERE 'NaN' IN (" + decimals + ")") > 0;
  }

  private Change.Slice slice(int side, long rows) {
    return new Change.Slice(source.relationOver(parsed(side, rows)), rows);
  }

  private String parsed(int side, long rows) {
    if (now.logsWholeRows()) {
      String row = "CAST(contents AS " + source.qualifiedName() + ") AS parsed";
      return "(SELECT (parsed).* FROM " + ROWS.formatted(row, net(side), rows) + ") AS net";
    }
    return ROWS.formatted(
        source.readable().stream().map(this::parsed).collect(joining(", ")), net(side), rows);
  }

  private String parsed(PortableColumn column) {
    String name = column.column().name();
    int place = needed.indexOf(name);
    return "CAST(%s AS %s) AS %s"
        .formatted(
            place < 0 ? "NULL" : "contents ->> " + place, column.loggedType(), Sql.name(name));
  }

  private String net(int side) {
    return now.logsWholeRows()
        ? "quern_watch.net_rows(%s, %s, %s)".formatted(members(), snapshot(), side)
        : "quern_watch.net_values(%s, %s, %s, %s)"
            .formatted(members(), snapshot(), side, Sql.texts(needed));
  }

  private String members() {
    return now.members().stream().map(String::valueOf).collect(joining(",", "'{", "}'::oid[]"));
  }

  private String snapshot() {
    return Sql.text(since.snapshot()) + "::pg_snapshot";
  }

  private long count(String from) {
    return statements.aggregate("SELECT count(*) FROM " + from).number(0);
  }

  private static String rows(long count) {
    return count + (count == 1 ? " row" : " rows");
  }
}
