package dev.quern.materializer.serving.inventory;

import com.google.common.collect.Maps;
import dev.quern.model.table.TableName;
import dev.quern.state.Ids;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.TableSize;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A stored table, which is never changed, and the state of the sources that it reflects.
 *
 * @param asOf when the refresh that published it began to check the sources
 * @param auxiliaryTables further tables that only refreshes read, by role
 */
public record Generation(
    StoredTable contents,
    Instant asOf,
    Map<TableName, SourceMark> sources,
    Map<String, StoredTable> auxiliaryTables) {
  public Generation {
    auxiliaryTables = Map.copyOf(auxiliaryTables);
    sources = Map.copyOf(sources);
  }

  /** A source's version, and what its change feed needs to say what has happened since. */
  public record SourceMark(String version, String checkpoint) {
    private static final String UNVERSIONED = "unversioned";

    /** A source without a version has no change feed, and so no use for a checkpoint. */
    public static SourceMark of(Snapshot read) {
      return new SourceMark(read.version(), read.isVersioned() ? read.checkpoint() : UNVERSIONED);
    }

    public boolean isVersioned() {
      return !checkpoint.equals(UNVERSIONED);
    }
  }

  public String table() {
    return contents.name();
  }

  public TableSize size() {
    return contents.size();
  }

  /** Returns every table that it keeps from being dropped. */
  public List<String> tables() {
    return storedTables().map(StoredTable::name).toList();
  }

  Stream<StoredTable> storedTables() {
    return Stream.concat(Stream.of(contents), auxiliaryTables.values().stream());
  }

  public boolean isVersioned() {
    return sources.values().stream().allMatch(SourceMark::isVersioned);
  }

  public SourceMark mark(TableName source) {
    SourceMark mark = sources.get(source);
    if (mark == null) {
      throw new IllegalArgumentException(table() + " was not built from " + source);
    }
    return mark;
  }

  /** Tells whether it was built from this very version of a source. */
  public boolean reflects(Snapshot source) {
    return mark(source.table()).version().equals(source.version());
  }

  /** Returns the segments of the ledger with this layout, or nothing if none is kept. */
  public List<StoredTable> ledger(String layout) {
    String prefix = role("ledger", layout);
    return List.copyOf(
        Maps.filterKeys(new TreeMap<>(auxiliaryTables), role -> role.startsWith(prefix)).values());
  }

  /** Returns the stored name of an auxiliary table's role. */
  public static String role(String kind, String layout) {
    return kind + " " + Ids.of(layout) + " ";
  }
}
