package dev.quern.materializer.serving.inventory;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.state.MaterializationKey;
import dev.quern.state.StateDatabase;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The materializations' rows in memory, each holding its tables. A leader's changes reach the state
 * database first. A follower's stay here, until the leader changes the same row. It is not
 * thread-safe.
 */
final class RowMirror {
  private final StoredTables tables;
  private final Map<MaterializationKey, MaterializationRow> rows = new LinkedHashMap<>();
  private volatile Map<MaterializationKey, MaterializationRow> lastRead = Map.of();

  /** This is null while the server follows. */
  private volatile @Nullable MaterializationStore store;

  RowMirror(StoredTables tables) {
    this.tables = tables;
  }

  boolean leads() {
    return store != null;
  }

  /** Takes over the stored rows, and forgets its own. */
  void lead(MaterializationStore writable) {
    Map<MaterializationKey, MaterializationRow> stored = writable.since(lastRead);
    take(stored, Map.copyOf(rows));
    store = writable;
  }

  void stepDown() {
    if (leads()) {
      store = null;
      lastRead = new LinkedHashMap<>(rows);
    }
  }

  /** Returns the rows that the next read is compared with. Any thread may call this. */
  Map<MaterializationKey, MaterializationRow> lastRead() {
    return lastRead;
  }

  /** Takes in the rows that differ from the last read, and says if any now means something else. */
  boolean take(Map<MaterializationKey, MaterializationRow> stored) {
    return take(stored, lastRead);
  }

  /** Undoes a follower's own changes, which the leader's rows may no longer call for. */
  void revert() {
    if (!leads()) {
      take(lastRead, Map.copyOf(rows));
    }
  }

  private boolean take(
      Map<MaterializationKey, MaterializationRow> stored,
      Map<MaterializationKey, MaterializationRow> known) {
    boolean meansOther = false;
    for (MaterializationKey gone : known.keySet()) {
      meansOther |= !stored.containsKey(gone) && forget(gone);
    }
    for (MaterializationRow row : stored.values()) {
      if (!row.equals(known.get(row.key()))) {
        MaterializationRow old = put(row);
        meansOther |=
            old == null
                || old.origin() != row.origin()
                || !old.fingerprint().equals(row.fingerprint());
      }
    }
    lastRead = stored;
    return meansOther;
  }

  @Nullable MaterializationRow get(MaterializationKey key) {
    return rows.get(key);
  }

  List<MaterializationRow> all() {
    return List.copyOf(rows.values());
  }

  void save(MaterializationRow next) {
    MaterializationRow old = rows.get(next.key());
    write(
        to -> {
          if (old == null) {
            to.insert(next);
          } else if (!to.replace(old.revision(), next)) {
            throw new QuernException(
                ErrorCode.INTERNAL,
                "another process has changed the state of materialization " + next.key().name());
          }
        });
    put(next);
  }

  void delete(MaterializationKey key) {
    write(to -> to.delete(key));
    forget(key);
  }

  /**
   * Stores a change. After an outage nobody knows whether it was made, so the server steps down and
   * reads the rows again.
   */
  private void write(Consumer<MaterializationStore> change) {
    try {
      Optional.ofNullable(store).ifPresent(change);
    } catch (QuernException failure) {
      if (StateDatabase.isOutage(failure)) {
        stepDown();
      }
      throw failure;
    }
  }

  private @Nullable MaterializationRow put(MaterializationRow next) {
    MaterializationRow old = rows.put(next.key(), next);
    tablesOf(next).forEach(tables::holdPublished);
    tablesOf(old).forEach(tables::release);
    return old;
  }

  private boolean forget(MaterializationKey key) {
    MaterializationRow old = rows.remove(key);
    tablesOf(old).forEach(tables::release);
    return old != null;
  }

  private static List<String> tablesOf(@Nullable MaterializationRow row) {
    return row == null || row.generation() == null ? List.of() : row.generation().tables();
  }
}
