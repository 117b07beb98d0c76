package dev.quern.materializer.serving.tier;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.materializer.serving.execution.BackgroundSessions;
import dev.quern.materializer.serving.inventory.Generation;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.materializer.serving.inventory.StoredTables;
import dev.quern.materializer.serving.inventory.TableHolds;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.Relations;
import dev.quern.rewriter.render.EngineSql;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.state.MaterializationKey;
import dev.quern.warehouse.Capability;
import dev.quern.warehouse.Connector;
import dev.quern.warehouse.Connectors;
import dev.quern.warehouse.LocalEngine;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Work;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the most read of the small materializations in memory, within a budget. A stored table
 * never changes and a copy goes by its name, so a copy is never stale: at worst it is not there.
 */
public final class LocalTier implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(LocalTier.class.getName());

  /** Past these, the warehouse's many threads beat the one that a copy is read on. */
  private static final long MOST_ROWS_EMBEDDED = 120_000;

  private static final long MOST_ROWS_REMOTE = 1_000_000;

  private static final long GUESSED_BYTES_PER_VALUE = 16;

  /** A copy keeps its place against a rival that is less than this much better. */
  private static final double INCUMBENCY = 2;

  private static final Duration BACK_OFF = Duration.ofMinutes(1);

  private record Wanted(Materialization materialization, String table, long bytes, double worth) {}

  private final Inventory inventory;
  private final StoredTables tables;
  private final BackgroundSessions sessions;
  private final Clock clock;
  private final long budget;
  private final long mostRows;
  private final ReadFrequency frequency;
  private final AgreedTimeZones zones;
  private final EngineDifferences differences;
  private final Connector.Embedded local = Connectors.embedded();
  private final SqlWriter writer = new SqlWriter(local.dialect());
  private final Map<String, Long> copies = new ConcurrentHashMap<>();
  private final Map<String, Instant> backOffUntil = new ConcurrentHashMap<>();

  /** This holds the bytes that each table's copy took, even if it then did not fit. */
  @GuardedBy("this")
  private final Map<String, Long> measured = new HashMap<>();

  private volatile @Nullable LocalEngine engine;

  @GuardedBy("this")
  private boolean closed;

  /** It is off with a budget of zero, or if the warehouse does not declare the capability. */
  public LocalTier(
      Inventory inventory,
      BackgroundSessions sessions,
      Connector warehouse,
      long budget,
      Clock clock) {
    this.inventory = inventory;
    this.tables = inventory.tables();
    this.sessions = sessions;
    this.clock = clock;
    this.budget = warehouse.supports(Capability.LOCAL_TIER) ? budget : 0;
    this.mostRows = warehouse.isEmbedded() ? MOST_ROWS_EMBEDDED : MOST_ROWS_REMOTE;
    this.frequency = new ReadFrequency(clock);
    this.zones = new AgreedTimeZones(clock);
    this.differences = new EngineDifferences(warehouse, zones);
  }

  /** Notes that a query was routed to a materialization. */
  public void count(MaterializationKey read) {
    if (budget > 0) {
      frequency.count(read);
    }
  }

  /** Writes a statement for the copies, if it is portable and each of its tables has a copy. */
  public Optional<LocalStatement> statement(
      Relation statement, Collection<String> storedTables, Instant now) {
    LocalEngine open = engine;
    if (open == null || storedTables.isEmpty() || !copies.keySet().containsAll(storedTables)) {
      return Optional.empty();
    }
    List<Relation> steps = Relations.steps(statement).toList();
    if (steps.stream().anyMatch(step -> !Relations.isPortable(step) || differences.touches(step))) {
      return Optional.empty();
    }
    // Only a join gives more rows than the small tables that it reads.
    Relation bounded =
        steps.stream().anyMatch(Relation.Join.class::isInstance)
            ? new Relation.Limit(statement, OptionalLong.of(LocalStatement.MOST_ROWS + 1), 0)
            : statement;
    Map<String, String> names = new HashMap<>();
    storedTables.forEach(table -> names.put(tables.qualify(table), open.qualify(table)));
    EngineSql sql =
        writer.write(bounded, TableName::toString, name -> requireNonNull(names.get(name)), now);
    return Optional.of(new LocalStatement(open, sql, statement.types()));
  }

  public long bytes() {
    return copies.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Drops the copies that have been replaced or outranked, and makes those that are missing. */
  public synchronized void fill() {
    List<Wanted> wanted = wanted();
    keepOnly(wanted);
    for (Wanted each : wanted) {
      if (!closed && !copies.containsKey(each.table()) && !backOffUntil.containsKey(each.table())) {
        copy(each);
      }
    }
    if (!closed && !wanted.isEmpty()) {
      String hottestView = wanted.get(0).materialization().view().name();
      zones.compareNext(number -> isSameOnBoth(number, hottestView));
    }
  }

  private boolean isSameOnBoth(Relation number, String payingView) {
    Instant now = clock.instant();
    String remoteSql = sessions.sql(number, now);
    String localSql = writer.write(number, TableName::toString, now).text();
    try (LocalEngine.Query query = engine().newQuery();
        Rows here = query.run(localSql, number.types())) {
      return sessions.run(
          Work.background(Work.Purpose.AUDIT, payingView),
          session -> {
            try (Rows remote = session.query(remoteSql, number.types())) {
              return Arrays.equals(here.next(), remote.next());
            }
          });
    } catch (QuernException failure) {
      LOG.log(System.Logger.Level.INFO, "Could not compare a time zone: {0}", failure.getMessage());
      return false;
    }
  }

  /** Returns the tables to copy: those with the most reads per byte, for as long as they fit. */
  @GuardedBy("this")
  private List<Wanted> wanted() {
    backOffUntil.values().removeIf(clock.instant()::isAfter);
    List<Wanted> ranked = new ArrayList<>();
    frequency
        .now()
        .forEach(
            (key, reads) ->
                inventory.find(key).flatMap(found -> rank(found, reads)).ifPresent(ranked::add));
    measured.keySet().retainAll(ranked.stream().map(Wanted::table).collect(toSet()));
    ranked.sort(Comparator.comparingDouble(Wanted::worth).reversed());
    List<Wanted> fitting = new ArrayList<>();
    long room = budget;
    for (Wanted each : ranked) {
      if (each.bytes() <= room) {
        room -= each.bytes();
        fitting.add(each);
      }
    }
    return fitting;
  }

  @GuardedBy("this")
  private Optional<Wanted> rank(Materialization materialization, double reads) {
    Generation generation = materialization.generation();
    if (generation == null || generation.size().rows() > mostRows) {
      return Optional.empty();
    }
    List<Expr> columns = materialization.rollup().spec().columns();
    boolean isCopied = copies.containsKey(generation.table());
    if (!isCopied
        && (reads < ReadFrequency.HOT
            || !columns.stream().map(Expr::type).allMatch(local::holds))) {
      return Optional.empty();
    }
    long guess =
        Math.max(
            generation.size().bytes(),
            (generation.size().rows() + 1) * columns.size() * GUESSED_BYTES_PER_VALUE);
    long bytes = measured.getOrDefault(generation.table(), guess);
    double worth = reads * (isCopied ? INCUMBENCY : 1) / bytes;
    return Optional.of(new Wanted(materialization, generation.table(), bytes, worth));
  }

  @GuardedBy("this")
  private void keepOnly(List<Wanted> wanted) {
    Set<String> kept = wanted.stream().map(Wanted::table).collect(toSet());
    for (String table : List.copyOf(copies.keySet())) {
      if (!kept.contains(table) && !closed) {
        copies.remove(table);
        requireNonNull(engine).drop(table);
      }
    }
  }

  @GuardedBy("this")
  private void copy(Wanted wanted) {
    Materialization materialization = wanted.materialization();
    String table = wanted.table();
    Relation stored = materialization.rollup().stored(tables.qualify(table));
    List<Column> columns =
        stored.fields().stream().map(field -> new Column(field.name(), field.type())).toList();
    String sql = sessions.sql(stored, clock.instant());
    var work =
        Work.background(Work.Purpose.REFRESH, materialization.view().name())
            .on(materialization.name());
    try (var holds = new TableHolds(inventory)) {
      if (!holds.hold(table)) {
        return;
      }
      long bytes =
          sessions.run(
              work,
              session -> {
                try (Rows rows = session.query(sql, stored.types())) {
                  return engine().load(table, columns, differences.screen(rows));
                }
              });
      measured.put(table, bytes);
      if (bytes() + bytes <= budget) {
        copies.put(table, bytes);
      } else {
        engine().drop(table);
      }
    } catch (QuernException | ArithmeticException failure) {
      backOffUntil.put(table, clock.instant().plus(BACK_OFF));
      LOG.log(
          System.Logger.Level.INFO,
          "{0} stays on the warehouse for now: {1}",
          materialization.name(),
          failure.getMessage());
    }
  }

  private LocalEngine engine() {
    LocalEngine open = engine;
    if (open == null) {
      open = local.openLocal(budget);
      engine = open;
    }
    return open;
  }

  @Override
  public synchronized void close() {
    closed = true;
    copies.clear();
    Optional.ofNullable(engine).ifPresent(LocalEngine::close);
  }
}
