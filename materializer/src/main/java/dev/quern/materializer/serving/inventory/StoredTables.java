package dev.quern.materializer.serving.inventory;

import com.google.common.base.Suppliers;
import dev.quern.model.error.QuernException;
import dev.quern.state.Ids;
import dev.quern.state.StateDatabase;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Counts who needs each of Quern's own tables: the inventory while it is published, and every
 * reader and builder. A table that nobody holds can never be held again, and is dropped.
 */
public final class StoredTables {
  private static final System.Logger LOG = System.getLogger(StoredTables.class.getName());
  private static final Work UPKEEP = Work.background(Work.Purpose.REFRESH, "");

  private final Warehouse warehouse;
  private final Supplier<String> prefix;
  private final BooleanSupplier managedHere;
  private final Duration grace;
  private final Map<String, Integer> holds = new ConcurrentHashMap<>();
  private final Map<String, Long> unheldSince = new ConcurrentHashMap<>();

  /**
   * Creates the counts. The project's id is read only when a table is first made or looked for.
   *
   * @param managedHere tells whether this server is the one that drops tables
   * @param grace how long the queries of other servers may still read a released table
   */
  public StoredTables(
      Warehouse warehouse, StateDatabase state, BooleanSupplier managedHere, Duration grace) {
    this.warehouse = warehouse;
    this.managedHere = managedHere;
    this.grace = grace;
    this.prefix = Suppliers.memoize(() -> "q" + state.projectId() + "_");
  }

  /** Returns the name for a table yet to be made, held once by the caller. */
  String reserve() {
    String table = prefix.get() + Ids.random();
    holds.put(table, 1);
    return table;
  }

  /** Keeps a table until it is released, unless it is too late for that. */
  boolean hold(String table) {
    return holds.computeIfPresent(table, (name, count) -> count + 1) != null;
  }

  void release(String table) {
    if (holds.computeIfPresent(table, (name, count) -> count == 1 ? null : count - 1) == null
        && areManagedHere()) {
      unheldSince.put(table, System.nanoTime());
    }
  }

  /** Tells whether this server is the one that changes and drops the tables at this moment. */
  boolean areManagedHere() {
    return managedHere.getAsBoolean();
  }

  public String qualify(String table) {
    return warehouse.qualify(table);
  }

  /** Returns the tables that the engine has now. */
  Set<String> existing() {
    try (Session session = warehouse.open(UPKEEP)) {
      return session.storedTables();
    }
  }

  /**
   * Drops the tables that nobody holds. This is kept apart from {@link #release}, so that no query
   * waits for a drop.
   *
   * @return false if the engine failed, which leaves the rest for the next call
   */
  public synchronized boolean dropUnheld() {
    for (var entry : List.copyOf(unheldSince.entrySet())) {
      String table = entry.getKey();
      // The lead is checked for each table, and the next leader finds the rest by itself. The
      // prefix is checked because a copied state names the tables of the original project.
      if (holds.containsKey(table) || !areManagedHere() || !table.startsWith(prefix.get())) {
        unheldSince.remove(table, entry.getValue());
      } else if (System.nanoTime() - entry.getValue() >= grace.toNanos()) {
        try (Session session = warehouse.open(UPKEEP)) {
          session.dropTable(table);
          unheldSince.remove(table);
        } catch (QuernException failure) {
          LOG.log(
              System.Logger.Level.WARNING,
              "Leaving {0} for later: {1}",
              table,
              failure.getMessage());
          return false;
        }
      }
    }
    return true;
  }

  /** Holds a table that the state names, whether or not this server made it. */
  void holdPublished(String table) {
    holds.merge(table, 1, Integer::sum);
    unheldSince.remove(table);
  }

  /** Marks for dropping those of the tables that this project made and nobody holds. */
  void releaseOrphans(Set<String> existing) {
    String own = prefix.get();
    existing.stream()
        .filter(table -> table.startsWith(own) && !holds.containsKey(table))
        .forEach(table -> unheldSince.putIfAbsent(table, System.nanoTime()));
  }
}
