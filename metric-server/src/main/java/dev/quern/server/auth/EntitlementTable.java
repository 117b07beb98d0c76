package dev.quern.server.auth;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import com.google.common.collect.TreeMultimap;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.model.access.Identity;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.server.config.AuthConfig;
import dev.quern.server.engine.WatchedWarehouse;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.Work;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads entitlements from a warehouse table. It fails rather than use a copy that is too old. */
public final class EntitlementTable implements Entitlements {
  private static final System.Logger LOG = System.getLogger(EntitlementTable.class.getName());
  private static final List<String> COLUMNS = List.of("viewer", "attribute", "value");
  private static final String ROLE = "role";
  private static final int MAX_ROWS = 1_000_000;
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private record Copy(Instant asOf, String version, Map<String, Identity> byName) {}

  private final AuthConfig.Entitlements config;
  private final WatchedWarehouse warehouse;
  private final Clock clock;
  private volatile Copy copy = new Copy(Instant.MIN, "", Map.of());

  @GuardedBy("this")
  private Instant failedAt = Instant.MIN;

  public EntitlementTable(AuthConfig.Entitlements config, WatchedWarehouse warehouse, Clock clock) {
    this.config = config;
    this.warehouse = warehouse;
    this.clock = clock;
  }

  @Override
  public Optional<Identity> of(String name) {
    Instant now = clock.instant();
    if (isTooOld(now)) {
      reload(now);
    }
    return Optional.ofNullable(copy.byName().get(name));
  }

  private boolean isTooOld(Instant askedAt) {
    return !copy.asOf().isAfter(askedAt.minus(config.maxStaleness()));
  }

  /** Reads the table again. Callers that waited behind a failed read share its failure. */
  private synchronized void reload(Instant askedAt) {
    if (failedAt.isAfter(askedAt)) {
      throw unavailable();
    }
    try {
      if (isTooOld(askedAt)) {
        Instant asOf = clock.instant();
        Work work = Work.background(Work.Purpose.FRESHNESS, "");
        copy = warehouse.inSession(work, TIMEOUT, session -> read(session, asOf));
      }
    } catch (QuernException failure) {
      failedAt = clock.instant();
      String cause = failure.getMessage().replaceAll("\\p{Cntrl}", " ");
      LOG.log(WARNING, "Cannot read the entitlements in " + config.table() + ": " + cause);
      throw unavailable();
    }
  }

  private static QuernException unavailable() {
    return new QuernException(
        ErrorCode.WAREHOUSE_UNAVAILABLE,
        "the entitlement table cannot be read; the server's log has the cause");
  }

  private Copy read(Session session, Instant asOf) {
    Snapshot table = session.pinWithoutScan(config.table());
    if (table.version().equals(copy.version())) {
      return new Copy(asOf, copy.version(), copy.byName());
    }
    String select = COLUMNS.stream().map(name -> asText(table, name)).collect(joining(", "));
    String sql = "SELECT " + select + " FROM " + table.relation() + " AS t";
    Map<String, Identity> byName;
    try (Rows rows = session.query(sql, Collections.nCopies(COLUMNS.size(), DataType.TEXT))) {
      byName = identities(rows);
    }
    session.confirm(List.of(table));
    return new Copy(asOf, table.version(), byName);
  }

  private static String asText(Snapshot table, String name) {
    for (Column column : table.columns()) {
      if (name.equalsIgnoreCase(column.name())) {
        return "CAST(t.\"" + column.name() + "\" AS VARCHAR)";
      }
    }
    throw new QuernException(
        ErrorCode.INVALID_DEFINITION, "it needs the columns " + String.join(", ", COLUMNS));
  }

  private static Map<String, Identity> identities(Rows rows) {
    Map<String, Multimap<String, String>> listed = new HashMap<>();
    int count = 0;
    for (var row = rows.next(); row != null; row = rows.next()) {
      if (++count > MAX_ROWS) {
        throw new QuernException(
            ErrorCode.LIMIT_EXCEEDED, "it has more than " + MAX_ROWS + " rows");
      }
      if (row[0] instanceof String viewer
          && row[1] instanceof String attribute
          && row[2] instanceof String value) {
        listed.computeIfAbsent(viewer, key -> TreeMultimap.create()).put(attribute, value);
      }
    }
    return Maps.toMap(listed.keySet(), name -> identity(name, requireNonNull(listed.get(name))));
  }

  private static Identity identity(String name, Multimap<String, String> attributes) {
    Set<String> roles = Set.copyOf(attributes.get(ROLE));
    var others = Maps.filterKeys(attributes.asMap(), key -> !key.equals(ROLE));
    return new Identity(name, roles, Maps.transformValues(others, List::copyOf));
  }
}
