package dev.quern.materializer.serving.inventory;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.measure.DeclaredRollups;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.rollup.SpecCodec;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.state.Ids;
import dev.quern.state.Lease;
import dev.quern.state.MaterializationKey;
import dev.quern.state.StateDatabase;
import dev.quern.warehouse.Warehouse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The materializations of the views being served. Changes take turns; readers see an immutable copy
 * and never wait.
 */
public final class Inventory {
  /** A view whose file is broken cannot be told from one that was deleted, so both get time. */
  private static final Duration DORMANCY = Duration.ofDays(7);

  private static final Duration WAIT_AFTER_FAILURE = Duration.ofSeconds(30);

  private final StoredTables tables;
  private final Clock clock;
  private final RowMirror rows;

  @GuardedBy("this")
  private final Map<MaterializationKey, Rollup> rollups = new HashMap<>();

  private volatile Views views = Views.of(List.of());
  private volatile Map<String, List<Materialization>> byView = Map.of();
  private volatile List<MaterializationRow> dormant = List.of();
  private volatile boolean reconciled;
  private volatile Instant nextCleanUp = Instant.MIN;

  @GuardedBy("this")
  private boolean hasViews;

  /** Creates an empty inventory, as a follower. */
  public Inventory(StoredTables tables, Clock clock) {
    this.tables = tables;
    this.clock = clock;
    this.rows = new RowMirror(tables);
  }

  /** Loads the stored rows, and reconciles them with the engine's tables as soon as it answers. */
  public static Inventory recover(StateDatabase state, Warehouse warehouse, Clock clock) {
    var inventory =
        new Inventory(new StoredTables(warehouse, state, () -> true, Duration.ZERO), clock);
    inventory.lead(new MaterializationStore(state));
    // A remote engine could hold up the start, so it waits for the first sweep.
    if (warehouse.connector().isEmbedded()) {
      inventory.cleanUpTables();
    }
    return inventory;
  }

  /** Starts to store its changes as the leader, beginning with those that its views call for. */
  public synchronized void lead(MaterializationStore store) {
    rows.lead(store);
    reconcileSoon();
    matchViews();
  }

  public boolean leads() {
    return rows.leads();
  }

  /** Takes in what the leader has stored. A row that means something else here reads as unbuilt. */
  public void follow(MaterializationStore store) {
    synchronized (this) {
      rows.stepDown();
    }
    Map<MaterializationKey, MaterializationRow> stored = store.since(rows.lastRead());
    synchronized (this) {
      if (stored.equals(rows.lastRead())) {
        return;
      }
      if (rows.take(stored)) {
        matchViews();
      } else {
        updateSnapshot();
      }
    }
  }

  /** Has the next sweep look for tables that are missing, or that another server left behind. */
  public void reconcileSoon() {
    reconciled = false;
  }

  public Views views() {
    return views;
  }

  public List<Materialization> of(MetricView view) {
    return byView.getOrDefault(view.name().toLowerCase(Locale.ROOT), List.of());
  }

  /** Returns those of the star of that name, or of all the parts of the view of that name. */
  public List<Materialization> named(String view) {
    return views.starsOf(view).stream().flatMap(star -> of(star).stream()).toList();
  }

  public Optional<Materialization> find(MaterializationKey key) {
    return byView.getOrDefault(key.view(), List.of()).stream()
        .filter(found -> found.key().equals(key))
        .findFirst();
  }

  public List<Materialization> all() {
    return byView.values().stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparing(found -> found.key().view()))
        .toList();
  }

  public List<Materialization> automatic() {
    return all().stream().filter(found -> found.origin() == Origin.AUTO).toList();
  }

  /** Returns the automatic rollups that are kept in case their views return, the oldest first. */
  public List<MaterializationRow> dormant() {
    return dormant;
  }

  /** Returns the bytes that count against the advisor's budget. */
  public long automaticBytes() {
    return Stream.concat(automatic().stream().map(Materialization::row), dormant.stream())
        .mapToLong(row -> row.footprint().bytes())
        .sum();
  }

  /** Matches the stored rows with these views. A row keeps its table only if it means the same. */
  public synchronized void serve(Views served) {
    views = served;
    hasViews = true;
    rows.revert();
    matchViews();
  }

  @GuardedBy("this")
  private void matchViews() {
    if (hasViews) {
      evenIfUnstored(this::registerAll);
    }
    updateSnapshot();
  }

  /** Makes a change that queries need, in memory only and as a follower if it cannot be stored. */
  private static void evenIfUnstored(Runnable change) {
    if (!StateDatabase.unlessDown(change)) {
      change.run();
    }
  }

  private synchronized void registerAll() {
    rollups.clear();
    for (MetricView view : views.stars()) {
      for (var declared : DeclaredRollups.of(view).entrySet()) {
        var key = new MaterializationKey(view.name(), declared.getKey());
        register(key, Origin.DECLARED, declared.getValue());
      }
    }
    for (MaterializationRow row : rows.all()) {
      if (!rollups.containsKey(row.key())) {
        serveUndeclared(row);
      }
    }
  }

  /** Returns the name that the advisor's rollup has, or would have. */
  public static String automaticName(Rollup rollup) {
    return "auto_" + Ids.of(SpecCodec.encode(rollup.spec())).substring(0, 10);
  }

  /** Adds an unbuilt rollup of the advisor's, unless it is there or its view no longer takes it. */
  public synchronized Optional<MaterializationKey> addAutomatic(Rollup rollup) {
    requireLead();
    var key = new MaterializationKey(rollup.view().name(), automaticName(rollup));
    Optional<Rollup> current = automatic(key, SpecCodec.encode(rollup.spec()));
    if (current.isEmpty() || rollups.containsKey(key)) {
      return Optional.empty();
    }
    register(key, Origin.AUTO, current.get());
    updateSnapshot();
    return Optional.of(key);
  }

  /** Returns the advisor's rollups whose view is served but no longer takes them. */
  public synchronized List<MaterializationRow> obsolete() {
    return unregistered().stream().filter(row -> views.star(row.key().view()).isPresent()).toList();
  }

  /**
   * Makes a generation the one that is served, unless the materialization has changed since {@code
   * expected} was read. The caller holds the generation's table.
   */
  public synchronized boolean publish(Materialization expected, Generation next) {
    requireLead();
    MaterializationRow row = rows.get(expected.key());
    if (row == null || !row.revision().equals(expected.row().revision())) {
      return false;
    }
    rows.save(row.withGeneration(next));
    updateSnapshot();
    return true;
  }

  /** Stops serving a table that is missing or broken, which leaves its materialization unbuilt. */
  public synchronized void discard(String table) {
    rows.all().stream()
        .filter(row -> table(row).equals(Optional.of(table)))
        .findFirst()
        .ifPresent(row -> evenIfUnstored(() -> rows.save(row.withGeneration(null))));
    updateSnapshot();
  }

  public synchronized void remove(MaterializationKey key) {
    requireLead();
    delete(key);
    updateSnapshot();
  }

  /** Forgets rows that have been dormant for too long, and drops the tables that nobody holds. */
  public void sweep() {
    if (leads()) {
      forgetDormantBefore(clock.instant().minus(DORMANCY));
      cleanUpTables();
    }
  }

  /**
   * Fails unless this server leads. It reads the clock, so it also stops a frozen former leader.
   */
  public void requireLead() {
    if (!leads() || !tables.areManagedHere()) {
      throw Lease.lost();
    }
  }

  private void cleanUpTables() {
    if (clock.instant().isBefore(nextCleanUp)) {
      return;
    }
    reconciled = reconciled || reconcile();
    if (!reconciled || !tables.dropUnheld()) {
      nextCleanUp = clock.instant().plus(WAIT_AFTER_FAILURE);
    }
  }

  /**
   * Marks rows without a table as unbuilt, and releases tables without a row. Returns false if the
   * engine failed.
   */
  private boolean reconcile() {
    // These are listed first, since the engine's list may miss a table that is published later.
    List<String> published = publishedTables();
    Set<String> existing;
    try {
      existing = tables.existing();
    } catch (QuernException unavailable) {
      return false;
    }
    tables.releaseOrphans(existing);
    published.stream().filter(table -> !existing.contains(table)).forEach(this::discard);
    return true;
  }

  private synchronized List<String> publishedTables() {
    return rows.all().stream().flatMap(row -> table(row).stream()).toList();
  }

  private synchronized void forgetDormantBefore(Instant limit) {
    for (MaterializationRow row : rows.all()) {
      if (row.dormantSince() != null && row.dormantSince().isBefore(limit)) {
        delete(row.key());
        updateSnapshot();
      }
    }
  }

  @GuardedBy("this")
  private void serveUndeclared(MaterializationRow row) {
    if (row.origin() == Origin.DECLARED && views.star(row.key().view()).isPresent()) {
      delete(row.key());
      return;
    }
    Optional<Rollup> rollup = automatic(row.key(), row.spec());
    if (rollup.isPresent()) {
      register(row.key(), Origin.AUTO, rollup.get());
    } else if (row.dormantSince() == null) {
      rows.save(row.withDormantSince(clock.instant()));
    }
  }

  private Optional<Rollup> automatic(MaterializationKey key, String spec) {
    return views
        .star(key.view())
        .filter(view -> view.definition().materialization().auto())
        .flatMap(view -> SpecCodec.decode(spec).flatMap(decoded -> Rollup.of(view, decoded)));
  }

  @GuardedBy("this")
  private void register(MaterializationKey key, Origin origin, Rollup rollup) {
    MaterializationRow row = rows.get(key);
    if (row == null || row.origin() != origin || !row.fingerprint().equals(rollup.fingerprint())) {
      String spec = SpecCodec.encode(rollup.spec());
      rows.save(
          MaterializationRow.unbuilt(key, origin, spec, rollup.fingerprint(), clock.instant()));
    } else if (row.dormantSince() != null) {
      rows.save(row.withDormantSince(null));
    }
    rollups.put(key, rollup);
  }

  @GuardedBy("this")
  private void delete(MaterializationKey key) {
    rows.delete(key);
    rollups.remove(key);
  }

  @GuardedBy("this")
  private void updateSnapshot() {
    Map<String, List<Materialization>> next = new HashMap<>();
    for (MaterializationRow row : rows.all()) {
      if (rollups.containsKey(row.key())) {
        next.computeIfAbsent(row.key().view(), view -> new ArrayList<>())
            .add(new Materialization(row, requireNonNull(rollups.get(row.key()))));
      }
    }
    // A view keeps the same list object until its own entries change, since cache validators
    // compare it by identity.
    next.replaceAll(
        (view, list) -> list.equals(byView.get(view)) ? byView.get(view) : List.copyOf(list));
    byView = next;
    dormant =
        unregistered().stream()
            .filter(row -> row.origin() == Origin.AUTO && row.dormantSince() != null)
            .sorted(Comparator.comparing(row -> requireNonNull(row.dormantSince())))
            .toList();
  }

  /** Returns the rows that match no rollup of the views being served. */
  @GuardedBy("this")
  private List<MaterializationRow> unregistered() {
    Set<MaterializationKey> registered = rollups.keySet();
    return rows.all().stream().filter(row -> !registered.contains(row.key())).toList();
  }

  private static Optional<String> table(MaterializationRow row) {
    return Optional.ofNullable(row.generation()).map(Generation::table);
  }

  public StoredTables tables() {
    return tables;
  }
}
