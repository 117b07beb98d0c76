package dev.quern.connector.postgres.version;

import dev.quern.connector.postgres.catalog.PostgresTable;
import dev.quern.connector.postgres.catalog.QueryTree;
import dev.quern.connector.postgres.catalog.SourceCatalog;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.SourceChangedException;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.remote.JdbcRunner;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes snapshots of sources within one session's transaction. */
public record SnapshotReader(
    JdbcRunner statements, RowScans scans, Supplier<@Nullable Instant> replayedUpTo) {
  private static final Pattern ESTIMATE = Pattern.compile("rows=(\\d{1,12})\\d* width=(\\d+)");

  /** Matches a step of a plan in which an extension supplies the rows from its own storage. */
  private static final Pattern CUSTOM_SCAN = Pattern.compile("^[->\\s]*(Parallel )?Custom Scan ");

  /** A locked source, with its own hierarchy first and then that of every relation under it. */
  private record Locked(
      PostgresTable source,
      TableSize estimate,
      List<TableHierarchy> hierarchies,
      boolean hasCustomScan) {}

  private record Version(String text, @Nullable Long rows, @Nullable String epoch) {}

  public static QuernException changed(TableName table) {
    return new SourceChangedException("table " + table + " changed as it was being read");
  }

  private static QuernException unknown(TableName table) {
    return new QuernException(ErrorCode.UNKNOWN_TABLE, "table " + table + " does not exist");
  }

  public Snapshot withoutVersion(TableName table) {
    return unversioned(table, lock(table));
  }

  public Snapshot withVersion(TableName table) {
    Locked locked = lock(table);
    if (locked.hasCustomScan() || !canHaveVersion(locked.hierarchies())) {
      return unversioned(table, locked);
    }
    var text = new StringBuilder();
    List<Version> versions = new ArrayList<>();
    for (TableHierarchy hierarchy : locked.hierarchies()) {
      Optional<Version> version = version(hierarchy);
      if (version.isEmpty()) {
        return unversioned(table, locked);
      }
      versions.add(version.get());
      text.append(hierarchy.definition()).append('=').append(version.get().text()).append('\n');
    }
    Long counted = versions.size() == 1 ? versions.get(0).rows() : null;
    CaptureState capture =
        CaptureState.of(locked.hierarchies().get(0), versions.get(0).epoch(), statements);
    if (capture instanceof CaptureState.Captured) {
      // A rollup's auxiliary tables depend on the change feed, so gaining a feed must change the
      // version.
      text.append("captured");
    }
    String version = CaptureCheckpoint.digest(text.toString());
    TableSize size =
        counted == null ? locked.estimate() : new TableSize(counted, locked.estimate().bytes());
    return new PostgresSnapshot(
        table, locked.source(), version, true, size, capture, replayedUpTo.get());
  }

  /**
   * Locks a source against TRUNCATE and its like, which hide rows even from older transactions.
   * Planning a read takes the locks, and such a change from before them is detected.
   */
  private Locked lock(TableName table) {
    PostgresTable source =
        new SourceCatalog(statements).find(table).orElseThrow(() -> unknown(table));
    List<String> plan = statements.lookUpTexts("EXPLAIN SELECT * FROM " + source.relation() + " t");
    List<TableHierarchy> hierarchies = hierarchiesUnder(source.oid(), table);
    Matcher estimate = ESTIMATE.matcher(plan.get(0));
    boolean found = estimate.find();
    long rows = found ? Long.parseLong(estimate.group(1)) : 0;
    long stored = hierarchies.stream().mapToLong(TableHierarchy::bytes).sum();
    long bytes = stored > 0 || !found ? stored : rows * Long.parseLong(estimate.group(2));
    return new Locked(
        source,
        new TableSize(rows, bytes),
        hierarchies,
        plan.stream().anyMatch(CUSTOM_SCAN.asPredicate()));
  }

  private List<TableHierarchy> hierarchiesUnder(long root, TableName table) {
    Map<Long, TableHierarchy> hierarchies = new LinkedHashMap<>();
    Deque<Long> pending = new ArrayDeque<>(List.of(root));
    for (Long oid = pending.poll(); oid != null; oid = pending.poll()) {
      if (!hierarchies.containsKey(oid)) {
        TableHierarchy hierarchy = TableHierarchy.of(oid, statements);
        if (hierarchy.members().isEmpty()
            || hierarchy.members().stream().anyMatch(member -> member.storage().replaced())) {
          throw changed(table);
        }
        hierarchies.put(oid, hierarchy);
        String tree = hierarchy.root().queryTree();
        if (tree != null) {
          pending.addAll(new QueryTree(tree).relations());
        }
      }
    }
    return List.copyOf(hierarchies.values());
  }

  /** A row policy may read anything. Under a view any policy counts, as the owner's rights do. */
  private static boolean canHaveVersion(List<TableHierarchy> hierarchies) {
    TableHierarchy own = hierarchies.get(0);
    return hierarchies.stream().allMatch(TableHierarchy::changesOnlyByCommits)
        && (own.isView()
            ? hierarchies.stream().noneMatch(hierarchy -> hierarchy.root().access().hasPolicies())
            : !own.root().access().isFiltered());
  }

  private Optional<Version> version(TableHierarchy hierarchy) {
    String tree = hierarchy.root().queryTree();
    if (tree != null) {
      return new QueryTree(tree)
          .functionsVersion(statements)
          .map(text -> new Version(text, null, null));
    }
    return hierarchy
        .commits(statements)
        .map(commits -> new Version(commits.version(), null, commits.epoch()))
        .or(() -> scanned(hierarchy));
  }

  private Optional<Version> scanned(TableHierarchy hierarchy) {
    if (!hierarchy.root().access().scannable()) {
      return Optional.empty();
    }
    RowScans.Scan scan = scans.of(hierarchy, statements);
    return Optional.of(new Version(scan.rows() + " " + scan.hash(), scan.rows(), null));
  }

  private Snapshot unversioned(TableName table, Locked locked) {
    String unique = UUID.randomUUID().toString();
    var capture = new CaptureState.Absent("it has no version");
    return new PostgresSnapshot(
        table, locked.source(), unique, false, locked.estimate(), capture, replayedUpTo.get());
  }
}
