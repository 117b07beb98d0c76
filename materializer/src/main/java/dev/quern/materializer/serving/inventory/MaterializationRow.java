package dev.quern.materializer.serving.inventory;

import dev.quern.state.Ids;
import dev.quern.state.MaterializationKey;
import dev.quern.warehouse.TableSize;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The part of a materialization that is stored, and so outlives a restart.
 *
 * @param revision new with every change, for compare-and-set
 * @param dormantSince when its view went missing or stopped fitting it, if it has
 */
public record MaterializationRow(
    MaterializationKey key,
    String revision,
    Origin origin,
    String spec,
    String fingerprint,
    Instant createdAt,
    @Nullable Instant dormantSince,
    @Nullable Generation generation) {

  public static MaterializationRow unbuilt(
      MaterializationKey key, Origin origin, String spec, String fingerprint, Instant now) {
    return new MaterializationRow(key, Ids.random(), origin, spec, fingerprint, now, null, null);
  }

  /** Returns its size, which is zero until it is built. */
  public TableSize size() {
    return generation == null ? new TableSize(0, 0) : generation.size();
  }

  /** Returns its rows, and the bytes of all the tables that it keeps. */
  public TableSize footprint() {
    if (generation == null) {
      return size();
    }
    long bytes = generation.storedTables().mapToLong(table -> table.size().bytes()).sum();
    return new TableSize(size().rows(), bytes);
  }

  public MaterializationRow withGeneration(@Nullable Generation next) {
    return new MaterializationRow(
        key, Ids.random(), origin, spec, fingerprint, createdAt, dormantSince, next);
  }

  public MaterializationRow withDormantSince(@Nullable Instant since) {
    return new MaterializationRow(
        key, Ids.random(), origin, spec, fingerprint, createdAt, since, generation);
  }
}
