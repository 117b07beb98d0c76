package dev.quern.connector.postgres;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.remote.Statements;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes snapshots of sources within one session's transaction. */
final class Pins {
  private static final Pattern ESTIMATE = Pattern.compile("rows=(\\d{1,12})\\d* width=(\\d+)");

  /** A step of a plan in which an extension finds the rows, wherever it keeps them. */
  private static final Pattern CUSTOM_SCAN = Pattern.compile("^[->\\s]*(Parallel )?Custom Scan ");

  /** A source, and every relation that reading it reads, its own first. */
  private record Locked(
      Source source, TableSize estimate, List<Family> families, boolean hasCustomScan) {}

  private record Version(String text, @Nullable Long rows, @Nullable String epoch) {}

  private final Statements statements;
  private final RowScans scans;
  private final Supplier<@Nullable Instant> replayedUpTo;

  Pins(Statements statements, RowScans scans, Supplier<@Nullable Instant> replayedUpTo) {
    this.replayedUpTo = replayedUpTo;
    this.statements = statements;
    this.scans = scans;
  }

  static QuernException changed(TableName table) {
    return new QuernException(
        ErrorCode.SOURCE_CHANGED, "table " + table + " changed as it was being read");
  }

  Snapshot withoutVersion(TableName table) {
    return unversioned(table, lock(table));
  }

  Snapshot withVersion(TableName table) {
    Locked locked = lock(table);
    if (locked.hasCustomScan() || !canHaveVersion(locked.families())) {
      return unversioned(table, locked);
    }
    var text = new StringBuilder();
    List<Version> versions = new ArrayList<>();
    for (Family family : locked.families()) {
      Optional<Version> version = version(family);
      if (version.isEmpty()) {
        return unversioned(table, locked);
      }
      versions.add(version.get());
      text.append(family.definition()).append('=').append(version.get().text()).append('\n');
    }
    Long counted = versions.size() == 1 ? versions.get(0).rows() : null;
    Tracking tracking = Tracking.of(locked.families().get(0), versions.get(0).epoch(), statements);
    if (tracking instanceof Tracking.Captured) {
      // What is kept beside a materialization depends on the feed, so a new feed is a change.
      text.append("captured");
    }
    return new PostgresSnapshot(
        table,
        locked.source(),
        Checkpoint.digest(text.toString()),
        true,
        new TableSize(
            Objects.requireNonNullElse(counted, locked.estimate().rows()),
            locked.estimate().bytes()),
        tracking,
        replayedUpTo.get());
  }

  /**
   * TRUNCATE and its like hide rows even from older transactions. Planning a read takes the locks
   * that keep them off, and one that came before the locks is noticed.
   */
  private Locked lock(TableName table) {
    Source source =
        new SourceCatalog(statements)
            .find(table)
            .orElseThrow(
                () ->
                    new QuernException(
                        ErrorCode.UNKNOWN_TABLE, "table " + table + " does not exist"));
    List<String> plan =
        statements
            .lookUp("EXPLAIN SELECT * FROM " + source.relation() + " t", DataType.TEXT)
            .stream()
            .map(line -> line.text(0))
            .toList();
    List<Family> families = familiesUnder(source.oid(), table);
    Matcher estimate = ESTIMATE.matcher(plan.get(0));
    boolean found = estimate.find();
    long rows = found ? Long.parseLong(estimate.group(1)) : 0;
    long stored = families.stream().mapToLong(Family::bytes).sum();
    long bytes = stored > 0 || !found ? stored : rows * Long.parseLong(estimate.group(2));
    return new Locked(
        source,
        new TableSize(rows, bytes),
        families,
        plan.stream().anyMatch(CUSTOM_SCAN.asPredicate()));
  }

  private List<Family> familiesUnder(long root, TableName table) {
    Map<Long, Family> families = new LinkedHashMap<>();
    Deque<Long> pending = new ArrayDeque<>(List.of(root));
    for (Long oid = pending.poll(); oid != null; oid = pending.poll()) {
      if (!families.containsKey(oid)) {
        Family family = Family.of(oid, statements);
        if (family.members().isEmpty()
            || family.members().stream().anyMatch(Family.Member::replaced)) {
          throw changed(table);
        }
        families.put(oid, family);
        String tree = family.root().queryTree();
        if (tree != null) {
          pending.addAll(new QueryTree(tree).relations());
        }
      }
    }
    return List.copyOf(families.values());
  }

  /** A row policy may read anything. Under a view it is the owner's rights that count. */
  private static boolean canHaveVersion(List<Family> families) {
    Family own = families.get(0);
    return families.stream().allMatch(Family::changesOnlyByCommits)
        && (own.isView()
            ? families.stream().noneMatch(family -> family.root().hasPolicies())
            : !own.root().isFiltered());
  }

  private Optional<Version> version(Family family) {
    String tree = family.root().queryTree();
    if (tree != null) {
      return new QueryTree(tree)
          .steadyFunctions(statements)
          .map(text -> new Version(text, null, null));
    }
    return family
        .commits(statements)
        .map(commits -> new Version(commits.version(), null, commits.epoch()))
        .or(() -> scanned(family));
  }

  private Optional<Version> scanned(Family family) {
    if (!family.root().scannable()) {
      return Optional.empty();
    }
    RowScans.Scan scan = scans.of(family, statements);
    return Optional.of(new Version(scan.rows() + " " + scan.hash(), scan.rows(), null));
  }

  private Snapshot unversioned(TableName table, Locked locked) {
    return new PostgresSnapshot(
        table,
        locked.source(),
        UUID.randomUUID().toString(),
        false,
        locked.estimate(),
        new Tracking.Absent("it has no version"),
        replayedUpTo.get());
  }
}
