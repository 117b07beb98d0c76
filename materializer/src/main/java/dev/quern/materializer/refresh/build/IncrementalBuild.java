package dev.quern.materializer.refresh.build;

import static java.util.Objects.requireNonNullElse;

import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.materializer.serving.freshness.FactChange;
import dev.quern.materializer.serving.inventory.Generation;
import dev.quern.materializer.serving.inventory.StoredTable;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.incremental.BagAlgebra;
import dev.quern.rewriter.incremental.IncrementalMaintenance;
import dev.quern.rewriter.incremental.Partitioning;
import dev.quern.rewriter.incremental.Provenance;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Brings a materialization up to date from what changed:
 *
 * <pre>
 * new = old + added rows - removed rows, as they joined before
 *           + the other rows that a changed join reaches, as they join now - as they joined before
 * </pre>
 *
 * Partitions that this cannot get exactly right are then recomputed from the source.
 */
final class IncrementalBuild {
  private static final int MAX_LEDGER_SEGMENTS = 16;

  /** Fingerprints read the whole source, but join and group nothing. */
  private static final double FINGERPRINT_COST = 0.4;

  private final BuildContext context;
  private final IncrementalMaintenance maintenance;
  private final Provenance provenance;
  private final Generation current;
  private final SourceChanges changes;
  private final AuxiliaryTables auxiliary;
  private final JoinChanges joins;
  private final ViewSource source;
  private final @Nullable Column part;
  private final List<Column> carried;
  private final FactChange own;
  private long rowsRead;

  IncrementalBuild(BuildContext context, Generation current, SourceChanges changes) {

    this.context = context;
    this.maintenance = context.maintenance;
    this.provenance = context.provenance;
    this.current = current;
    this.changes = changes;
    this.auxiliary = new AuxiliaryTables(context, current.auxiliaryTables());
    this.joins = new JoinChanges(context, auxiliary);
    this.source = context.source();
    this.part =
        auxiliary.ledger().isEmpty() || context.fact().feed() != Snapshot.Feed.PARTS
            ? null
            : Snapshot.PART;
    this.carried = part == null ? List.of() : List.of(part);
    Change change =
        provenance.obstacle().isPresent() ? new Change.None() : changes.of(context.fact().table());
    this.own = FactChange.of(change, source, carried);
  }

  /** Sizes up the changes, or says what stands in the way and how to remove it. */
  Optional<String> prepare() {
    return provenance
        .obstacle()
        .or(this::sourceObstacle)
        .or(
            () ->
                provenance.joins().stream()
                    .filter(join -> changes.touch(join.source()))
                    .flatMap(join -> joins.add(join, changes).stream())
                    .findFirst());
  }

  RefreshStrategy strategy() {
    return maintenance.merges() && !own.isUntracked()
        ? RefreshStrategy.DELTA
        : RefreshStrategy.PARTITION;
  }

  /** Returns the expected work, as a share of reading the whole source. */
  double work() {
    return (double) own.rowsToRead() / Math.max(1, context.fact().size().rows())
        + joins.work()
        + (own.isUntracked() ? FINGERPRINT_COST : 0);
  }

  /** Applies the change. It returns nothing if the change touches too many partitions to list. */
  Optional<BuildResult> run() {
    rowsRead = own.rowsToRead();
    Relation stored = context.readContents(current.contents());
    Optional<ViewSource> reached = reachedRows();
    boolean onlyAdds = own.removed() == null && own.lostParts().isEmpty() && reached.isEmpty();
    Optional<Relation> contributions = contributions(reached, onlyAdds);
    Partitioning by =
        own.isUntracked() ? maintenance.partitioning().ofSourceAlone() : maintenance.partitioning();
    List<List<Literal>> dirty = new ArrayList<>();
    if (contributions.isPresent() && (!onlyAdds || !maintenance.merges())) {
      dirty.addAll(
          context.fetch(
              maintenance.dirtyPartitions(stored, contributions.get(), by),
              Partitioning.MAX_PARTITIONS + 1));
    }
    if (own.isUntracked()) {
      dirty.addAll(refingerprinted());
    }
    if (dirty.size() > Partitioning.MAX_PARTITIONS) {
      return Optional.empty();
    }
    joins.renewCopies();
    if (contributions.isEmpty() && dirty.isEmpty()) {
      return Optional.of(
          result(RefreshStrategy.NONE, "nothing that it reads has changed", current.contents()));
    }
    Relation merged =
        contributions.map(signed -> maintenance.merged(stored, signed)).orElse(stored);
    StoredTable contents = context.writeContents(maintenance.repaired(merged, by, dirty));
    if (part != null
        && source instanceof ViewSource.Table
        && context.rollup.view().dataset().filter().isEmpty()) {
      // Files say exactly how many rows they have, which checks the feed as well.
      Literal rows = Literal.bigint(context.fact().size().rows());
      context.reconcile(contents, new Relation.OneRow().project(List.of(rows)));
    } else if (own.isUntracked() || contributions.isEmpty()) {
      context.reconcile(contents, context.rollup.countSourceRows());
    } else {
      ViewSource added = own.added();
      Relation net =
          added != null && onlyAdds
              ? maintenance.count(added)
              : maintenance.netRows(contributions.get());
      context.reconcile(contents, context.rollup.sourceRowsOf(stored), net);
    }
    if (dirty.isEmpty()) {
      return Optional.of(result(strategy(), "merged the change", contents));
    }
    rowsRead +=
        context.total(List.of(maintenance.sourceRowsIn(context.readContents(contents), by, dirty)));
    long partitions =
        dirty.stream().map(row -> row.subList(0, by.keys().size())).distinct().count();
    String what =
        strategy() == RefreshStrategy.DELTA ? "merged the change and recomputed " : "recomputed ";
    return Optional.of(result(strategy(), what + partitions + " of its partitions", contents));
  }

  private Optional<String> sourceObstacle() {
    TableName table = context.fact().table();
    Change change = changes.of(table);
    if (change instanceof Change.Unknown) {
      return Optional.of("what changed in " + table + " cannot be told");
    }
    if (own.isUntracked() && auxiliary.fingerprints().isEmpty()) {
      return Optional.of("it has no fingerprints of " + table + " yet; this rebuild takes them");
    }
    if (change instanceof Change.Replaced && part == null) {
      return Optional.of(
          "what each file of "
              + table
              + " contributed was not kept; it is kept where files hold few groups each, as when they are split by date");
    }
    return Optional.empty();
  }

  /**
   * Returns the signed contributions of the change, if there are any. They are written to a table
   * if they are read twice or kept in the ledger.
   */
  private Optional<Relation> contributions(Optional<ViewSource> reached, boolean onlyAdds) {
    List<Relation> signed = new ArrayList<>();
    ViewSource added = own.added();
    if (added != null) {
      signed.add(maintenance.added(added, joins.narrowedTo(added, own.rowsToRead()), part));
    }
    if (own.removed() != null) {
      signed.add(maintenance.removed(own.removed(), joins.before(), part));
    }
    if (!own.lostParts().isEmpty()) {
      signed.add(maintenance.reversed(BagAlgebra.union(auxiliary.ledger()), own.lostParts()));
    }
    reached.ifPresent(
        rows ->
            signed.addAll(
                List.of(
                    maintenance.added(rows, part),
                    maintenance.removed(rows, joins.before(), part))));
    if (signed.isEmpty() || (onlyAdds && part == null)) {
      return signed.stream().findFirst();
    }
    StoredTable staged = context.write(BagAlgebra.union(signed));
    if (staged.size().rows() == 0) {
      return Optional.empty();
    }
    if (part != null) {
      auxiliary.addToLedger(staged);
      if (!own.lostParts().isEmpty() || auxiliary.ledger().size() > MAX_LEDGER_SEGMENTS) {
        auxiliary.replaceLedger(
            context.write(
                maintenance.without(BagAlgebra.union(auxiliary.ledger()), own.lostParts())));
      }
    }
    return Optional.of(maintenance.storedContributions(context.qualify(staged)));
  }

  /** Returns the source rows that were there before, and that a changed join reaches. */
  private Optional<ViewSource> reachedRows() {
    if (joins.isEmpty()) {
      return Optional.empty();
    }
    ViewSource now = part == null ? source : source.over(context.fact().relationByPart(), carried);
    ViewSource.Given reached =
        provenance.affectedRows(requireNonNullElse(own.kept(), now), carried, joins.differing());
    ViewSource added = own.added();
    Relation old =
        added == null || own.kept() != null
            ? reached.rows()
            : BagAlgebra.minus(
                reached.rows(), provenance.affectedRows(added, carried, joins.differing()).rows());
    StoredTable staged = context.write(old);
    rowsRead += staged.size().rows();
    return staged.size().rows() == 0
        ? Optional.empty()
        : Optional.of(new ViewSource.Given(context.read(staged, old.types()), reached.columns()));
  }

  /** Returns the partitions whose fingerprints have changed. */
  private List<List<Literal>> refingerprinted() {
    Relation old = auxiliary.fingerprints().orElseThrow();
    auxiliary.takeFingerprints();
    rowsRead += context.fact().size().rows();
    // A changed partition differs twice, once on each side.
    return context.fetch(
        BagAlgebra.differing(auxiliary.fingerprints().orElseThrow(), old),
        Partitioning.MAX_PARTITIONS + 1);
  }

  private BuildResult result(RefreshStrategy strategy, String what, StoredTable contents) {
    return new BuildResult(
        strategy,
        what + " (" + changes.description() + ")",
        contents,
        auxiliary.tables(),
        rowsRead);
  }
}
