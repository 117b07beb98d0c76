package dev.quern.connector.pgcatalog.sandbox;

import dev.quern.bi.backend.Account;
import dev.quern.bi.backend.HeapShare;
import dev.quern.bi.catalog.contents.CatalogRow;
import dev.quern.bi.catalog.contents.ViewInfo;
import dev.quern.bi.catalog.tables.CatalogRows;
import dev.quern.bi.catalog.tables.ObjectNames;
import dev.quern.bi.catalog.tables.PgQuoting;
import dev.quern.bi.catalog.tables.SystemTable;
import dev.quern.connector.pgcatalog.translate.StorageNames;
import dev.quern.connector.pgcatalog.translate.Translation;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A connection to the sandbox that only ever serves one account. Its tables are temporary, so no
 * other connection can see them, and are loaded when a query first reads them. Used by one thread.
 */
public final class Workspace {
  private static final Map<String, String> PLACES =
      Map.of(
          "-09:30", "Pacific/Marquesas",
          "+03:30", "Asia/Tehran",
          "+04:30", "Asia/Kabul",
          "+05:30", "Asia/Kolkata",
          "+05:45", "Asia/Kathmandu",
          "+06:30", "Asia/Yangon",
          "+08:45", "Australia/Eucla",
          "+09:30", "Australia/Darwin");

  private final Account account;
  private final Connection connection;
  private final Set<SystemTable> loaded = new HashSet<>();
  private List<ViewInfo> views = List.of();
  private ZoneId zone = ZoneOffset.UTC;
  private volatile @Nullable Statement running;

  Workspace(Account account, Connection connection) {
    this.account = account;
    this.connection = connection;
  }

  /** Loads those of the relations that are missing or out of date. */
  public void load(Set<SystemTable> relations, CatalogRows rows) throws SQLException {
    if (!views.equals(rows.snapshot().views())) {
      views = rows.snapshot().views();
      loaded.clear();
    }
    for (SystemTable relation : relations) {
      if (relation.isVolatile() || !loaded.contains(relation)) {
        load(relation, rows.of(relation));
      }
    }
  }

  /** Returns the columns, and the rows only if {@code runs}. */
  public CatalogResult answer(
      Translation query, Supplier<ObjectNames> names, boolean runs, HeapShare.Claim claim)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
      var reader = new ResultReader(statement.getMetaData(), query.types(), names, claim);
      if (!runs) {
        return new CatalogResult(query.parameters(), reader.columns(), List.of());
      }
      running = statement;
      try (ResultSet results = statement.executeQuery()) {
        return new CatalogResult(query.parameters(), reader.columns(), reader.rows(results));
      } finally {
        running = null;
      }
    }
  }

  boolean serves(Account other) {
    return account.equals(other);
  }

  /** Stops the running query, if there is one. Any thread may call it. */
  void interrupt() {
    Statement statement = running;
    try {
      if (statement != null) {
        statement.cancel();
      }
    } catch (SQLException ended) {
      // It has ended by itself meanwhile.
    }
  }

  void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public void useZone(ZoneId wanted) throws SQLException {
    if (!wanted.equals(zone)) {
      String name =
          wanted.normalized() instanceof ZoneOffset offset ? offsetName(offset) : wanted.getId();
      try (Statement statement = connection.createStatement()) {
        statement.execute("SET SESSION TimeZone = " + PgQuoting.text(name));
      }
      zone = wanted;
    }
  }

  /**
   * DuckDB has fixed zones only for whole hours, with the sign reversed. The catalog holds recent
   * times, so a place that keeps any other offset all year stands in for it.
   */
  private static String offsetName(ZoneOffset offset) {
    String place = PLACES.get(offset.getId());
    if (place != null) {
      return place;
    }
    int hours = offset.getTotalSeconds() / 3_600;
    return hours == 0 || hours < -12 || hours > 14
        ? "UTC"
        : "Etc/GMT" + (hours > 0 ? "-" : "+") + Math.abs(hours);
  }

  /** Sends each column as one array of texts, or as a constant if no row fills it. */
  private void load(SystemTable relation, List<CatalogRow> rows) throws SQLException {
    List<String> columns = new ArrayList<>();
    List<Object[]> arrays = new ArrayList<>();
    for (var column : relation.columns().entrySet()) {
      String name = column.getKey();
      String blank = text(relation.blank(column.getValue()));
      String value = blank == null ? "NULL" : PgQuoting.text(blank);
      if (rows.stream().anyMatch(row -> row.get(name) != null)) {
        arrays.add(rows.stream().map(row -> text(row.get(name))).toArray());
        value = "coalesce(unnest(CAST(? AS VARCHAR[])), " + value + ")";
      }
      String type = StorageNames.of(column.getValue());
      columns.add("CAST(%s AS %s) AS %s".formatted(value, type, PgQuoting.name(name)));
    }
    String sql =
        "CREATE OR REPLACE TEMP TABLE %s AS SELECT %s LIMIT %d"
            .formatted(
                PgQuoting.name(relation.fullName()), String.join(", ", columns), rows.size());
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < arrays.size(); i++) {
        statement.setObject(i + 1, connection.createArrayOf("VARCHAR", arrays.get(i)));
      }
      statement.execute();
    }
    loaded.add(relation);
  }

  private static @Nullable String text(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream()
          .map(each -> '"' + each.toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"')
          .collect(Collectors.joining(",", "[", "]"));
    }
    return value == null ? null : value.toString();
  }
}
