package dev.quern.connector.trino.version;

import static java.util.stream.Collectors.joining;

import dev.quern.connector.trino.catalog.TrinoColumn;
import dev.quern.connector.trino.catalog.TrinoTableName;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.SourceChangedException;
import dev.quern.sql.Language;
import dev.quern.sql.SqlText;
import dev.quern.warehouse.jdbc.Sql;
import dev.quern.warehouse.remote.JdbcRunner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds sources as one login sees them now. A table that has not changed costs one query. */
public final class SourceFinder {
  /**
   * Planning reads a table's manifests, so a new row filter or mask is looked for only so often.
   */
  private static final Duration POLICY_CHECK_INTERVAL = Duration.ofMinutes(1);

  private static final Set<String> CLOCK_WORDS =
      Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");

  private final Map<TrinoTableName, IcebergTable> tables = new ConcurrentHashMap<>();
  private final Map<TrinoTableName, TrinoView> views = new ConcurrentHashMap<>();
  private final Map<TrinoTableName, Long> lastSeenUnfiltered = new ConcurrentHashMap<>();

  public static QuernException changed(Object name) {
    return new SourceChangedException(name + " changed while it was being read; read again");
  }

  /** Finds a source, or fails with {@code UNKNOWN_TABLE} if there is none of this name. */
  public TrinoSource find(TrinoTableName name, JdbcRunner statements) {
    TrinoView known = views.get(name);
    if (known != null && known.isUnchanged(statements)) {
      return known;
    }
    views.remove(name);
    Optional<IcebergTable> table = table(name, statements);
    if (table.isPresent() && isUnfiltered(name, statements)) {
      return table.get();
    }
    return (table.isPresent() || isViewWithoutClock(name, statements)
            ? view(name, statements)
            : Optional.<TrinoSource>empty())
        .orElseGet(() -> UnversionedSource.of(name, TrinoColumn.of(name, statements)));
  }

  private Optional<IcebergTable> table(TrinoTableName name, JdbcRunner statements) {
    return MetadataFingerprint.read(IcebergTable.fingerprintExpression(name), statements)
        .map(
            fingerprint -> {
              IcebergTable table = tables.get(name);
              if (table == null || !table.fingerprint().equals(fingerprint)) {
                table = new IcebergTable(name, fingerprint, statements);
                tables.put(name, table);
              }
              return table;
            });
  }

  private boolean isUnfiltered(TrinoTableName table, JdbcRunner statements) {
    long now = System.nanoTime();
    Long seen = lastSeenUnfiltered.get(table);
    if (seen != null && now - seen < POLICY_CHECK_INTERVAL.toNanos()) {
      return true;
    }
    boolean isUnfiltered = ReadPlan.of(table, statements).isUnfilteredScan();
    if (isUnfiltered) {
      lastSeenUnfiltered.put(table, now);
    }
    return isUnfiltered;
  }

  /** The fingerprint is read before all that it covers, so a change in between is detected. */
  private Optional<TrinoSource> view(TrinoTableName name, JdbcRunner statements) {
    ReadPlan first = ReadPlan.of(name, statements);
    List<TrinoTableName> scanned = first.tables(statements);
    String expression =
        Stream.concat(
                Stream.of(definition(name)),
                scanned.stream().map(IcebergTable::fingerprintExpression))
            .collect(joining(" || ' ' || "));
    Optional<MetadataFingerprint> fingerprint = MetadataFingerprint.read(expression, statements);
    if (fingerprint.isEmpty()) {
      return Optional.empty();
    }
    ReadPlan plan = ReadPlan.of(name, statements);
    // If the plan has changed, either a commit came in between or the plan holds the time of day.
    boolean isSettled =
        plan.equals(first)
            || (plan.tables(statements).equals(scanned) && plan.isCurrent(statements));
    if (!isSettled || !plan.isRepeatable(statements)) {
      return Optional.empty();
    }
    List<IcebergTable> under = new ArrayList<>();
    for (TrinoTableName table : scanned) {
      under.add(table(table, statements).orElseThrow(() -> changed(name)));
    }
    List<String> versions = under.stream().map(IcebergTable::version).toList();
    String version = "view/" + TrinoSource.digest(plan.text(), versions);
    TrinoView view =
        new TrinoView(
            name, TrinoColumn.of(name, statements), plan, fingerprint.get(), version, under);
    views.put(name, view);
    return Optional.of(view);
  }

  /** A view that reads the clock gets no version, so that its rollups may be served by age. */
  private static boolean isViewWithoutClock(TrinoTableName name, JdbcRunner statements) {
    String sql =
        "SELECT view_definition%s AND table_name = %s AND view_definition IS NOT NULL"
            .formatted(name.schema().listedIn("views"), Sql.text(name.table()));
    return statements.lookUpTexts(sql).stream().anyMatch(view -> !readsClock(view));
  }

  private static boolean readsClock(String query) {
    List<String> words =
        SqlText.of(query, Language.QUERY).tokens().stream()
            .map(token -> token.getText().replace("\"", "").toLowerCase(Locale.ROOT))
            .toList();
    return !Collections.disjoint(words, CLOCK_WORDS)
        || Collections.indexOfSubList(words, List.of("now", "(")) >= 0;
  }

  /** Returns SQL for a checksum of a view's definition, which is blank for any other source. */
  private static String definition(TrinoTableName name) {
    return "(SELECT coalesce(to_hex(checksum(view_definition)), '')%s AND table_name = %s)"
        .formatted(name.schema().listedIn("views"), Sql.text(name.table()));
  }
}
