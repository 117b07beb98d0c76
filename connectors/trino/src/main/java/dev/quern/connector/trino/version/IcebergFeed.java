package dev.quern.connector.trino.version;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.quern.connector.trino.version.IcebergHistory.Commit;
import dev.quern.connector.trino.version.IcebergManifests.Effect;
import dev.quern.connector.trino.version.IcebergManifests.Entry;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Change.Slice;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Finds what happened to an Iceberg table between two snapshots. A data file that no commit in
 * between touched has the same rows in both, so the change is the touched files as each snapshot
 * reads them.
 */
final class IcebergFeed {
  /** Paths are listed in the statement, which Trino limits to a million characters. */
  private static final int MAX_FILES = 1000;

  /** Each run of appends between two compactions needs a scan of its own. */
  private static final int MAX_RUNS = 16;

  private static final Change COLUMNS_CHANGED = new Change.Unknown("its columns have changed");

  private final IcebergTable table;
  private final IcebergCheckpoint old;
  private final IcebergCheckpoint now;
  private final JdbcRunner statements;
  private final IcebergManifests manifests;

  IcebergFeed(
      IcebergTable table, IcebergCheckpoint old, IcebergCheckpoint now, JdbcRunner statements) {
    this.table = table;
    this.old = old;
    this.now = now;
    this.statements = statements;
    this.manifests = new IcebergManifests(table.name(), statements);
  }

  Change read() {
    if (!old.columns().equals(now.columns())) {
      return COLUMNS_CHANGED;
    }
    IcebergHistory history = IcebergHistory.of(table.name(), statements);
    return history
        .between(old.snapshot(), now.snapshot())
        .map(this::across)
        .orElseGet(() -> new Change.Unknown(history.breakBetween(old.snapshot(), now.snapshot())));
  }

  private Change across(List<Commit> chain) {
    List<Commit> writes = chain.stream().filter(commit -> !commit.isCompaction()).toList();
    if (writes.isEmpty()) {
      return new Change.None();
    }
    // Compactions at either end are left out, as the snapshots on their two sides read the same.
    int first = chain.indexOf(writes.get(0));
    long start = first == 0 ? old.snapshot() : chain.get(first - 1).id();
    List<Commit> span = chain.subList(first, chain.indexOf(writes.get(writes.size() - 1)) + 1);

    List<Entry> written = manifests.entriesOf(writes);
    if (written.size() < writes.stream().mapToLong(Commit::files).sum()) {
      return everything(start, span);
    }
    if (written.isEmpty()) {
      return new Change.None();
    }
    List<List<Commit>> runs = runsOfWrites(span);
    if (written.size() <= MAX_FILES
        && runs.size() <= MAX_RUNS
        && written.stream().allMatch(entry -> entry.effect() == Effect.ADDED)) {
      return appended(runs, written);
    }
    return edited(start, span, runs.size() == 1 ? written : manifests.entriesOf(span));
  }

  /** New files are read at the end of their run, before a compaction mixes them with old rows. */
  private Change appended(List<List<Commit>> runs, List<Entry> entries) {
    List<Slice> slices = new ArrayList<>();
    for (List<Commit> run : runs) {
      if (!hasCurrentColumns(end(run))) {
        return COLUMNS_CHANGED;
      }
      Set<Long> ids = run.stream().map(Commit::id).collect(toSet());
      List<Entry> own = entries.stream().filter(entry -> ids.contains(entry.commit())).toList();
      slices.add(slice(end(run), files(own)));
    }
    long rows = slices.stream().mapToLong(Slice::rows).sum();
    return new Change.Appended(
        new Slice(
            slices.stream().map(Slice::relation).collect(joining(" UNION ALL ", "(", ")")), rows),
        old.isPinned() ? table.relationAt(old.snapshot()) : null,
        counted(rows, "row") + " appended");
  }

  private Change edited(long start, List<Commit> span, List<Entry> entries) {
    Map<String, Long> touched = files(entries);
    if (entries.stream().anyMatch(entry -> entry.dataFile() == null)) {
      touched.putAll(manifests.besideDeletesOf(span));
    }
    if (touched.size() > MAX_FILES
        || entries.size() >= IcebergManifests.MAX_ENTRIES
        || entries.size() < span.stream().mapToLong(Commit::files).sum()) {
      return everything(start, span);
    }
    Slice added = slice(end(span), without(touched, entries, Effect.REMOVED));
    Slice removed = slice(start, without(touched, entries, Effect.ADDED));
    return edit(
        start, span, added, removed, "rows changed in " + counted(touched.size(), "data file"));
  }

  private Change everything(long start, List<Commit> span) {
    String summary = "its changed files are too many to list, or no longer on record";
    return edit(start, span, whole(end(span)), whole(start), summary);
  }

  private Change edit(long start, List<Commit> span, Slice added, Slice removed, String summary) {
    return hasCurrentColumns(start) && hasCurrentColumns(end(span))
        ? new Change.Edited(added, removed, table.relationAt(start), summary)
        : COLUMNS_CHANGED;
  }

  private boolean hasCurrentColumns(long snapshot) {
    if (snapshot == now.snapshot()) {
      return now.isPinned();
    }
    return (snapshot == old.snapshot() && old.isPinned())
        || table.hasCurrentColumnsAt(snapshot, statements);
  }

  private Slice slice(long snapshot, Map<String, Long> files) {
    return new Slice(
        table.relationAt(snapshot, files.keySet()),
        files.values().stream().mapToLong(Long::longValue).sum());
  }

  private Slice whole(long snapshot) {
    // Only an estimate is known, and zero would mean exactly none.
    return new Slice(table.relationAt(snapshot), Math.max(1, table.size(statements).rows()));
  }

  private static List<List<Commit>> runsOfWrites(List<Commit> span) {
    List<List<Commit>> runs = new ArrayList<>();
    int start = 0;
    for (int at = 0; at <= span.size(); at++) {
      if (at == span.size() || span.get(at).isCompaction()) {
        if (at > start) {
          runs.add(span.subList(start, at));
        }
        start = at + 1;
      }
    }
    return runs;
  }

  private static Map<String, Long> files(List<Entry> entries) {
    Map<String, Long> files = new TreeMap<>();
    for (Entry entry : entries) {
      Optional.ofNullable(entry.dataFile()).ifPresent(path -> files.put(path, entry.rows()));
    }
    return files;
  }

  private static Map<String, Long> without(
      Map<String, Long> files, List<Entry> entries, Effect effect) {
    Map<String, Long> rest = new TreeMap<>(files);
    List<Entry> affected = entries.stream().filter(entry -> entry.effect() == effect).toList();
    rest.keySet().removeAll(files(affected).keySet());
    return rest;
  }

  private static long end(List<Commit> commits) {
    return commits.get(commits.size() - 1).id();
  }

  private static String counted(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
