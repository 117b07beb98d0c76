package dev.quern.materializer.refresh.build;

import dev.quern.materializer.serving.inventory.StoredTable;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.incremental.BagAlgebra;
import dev.quern.rewriter.incremental.Provenance;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.warehouse.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The changes to a materialization's joined tables: which rows differ, and the old rows. */
final class JoinChanges {
  /** Looking for the source rows that a change reaches reads one column of all of them. */
  private static final double SEARCH_COST = 0.2;

  /** How many times larger than a change a joined table must be for narrowing it to pay. */
  private static final int NARROWING_RATIO = 2;

  private final BuildContext context;
  private final Provenance provenance;
  private final AuxiliaryTables auxiliary;
  private final Map<List<String>, Relation> differing = new LinkedHashMap<>();
  private final Map<List<String>, ViewSource> before = new HashMap<>();
  private final List<Join> outdatedCopies = new ArrayList<>();
  private double shareChanged;

  JoinChanges(BuildContext context, AuxiliaryTables auxiliary) {
    this.context = context;
    this.provenance = context.provenance;
    this.auxiliary = auxiliary;
  }

  /** Takes in a join whose table has changed, or says why its old rows cannot be had. */
  Optional<String> add(Join join, SourceChanges changes) {
    Optional<String> untraceable = provenance.obstacleTo(join);
    if (untraceable.isPresent()) {
      return untraceable;
    }
    Optional<Relation> copy = auxiliary.copyOf(join);
    Change change =
        join.source() instanceof ViewSource.Table table
            ? changes.of(table.table())
            : new Change.Unknown("");
    if (copy.isPresent()) {
      Relation comparison = BagAlgebra.differing(auxiliary.current(join), copy.get());
      StoredTable found = context.write(comparison);
      if (found.size().rows() > 0) {
        note(join, context.read(found, comparison.types()), copy.get(), found.size().rows());
        outdatedCopies.add(join);
      }
    } else if (change instanceof Change.Appended appended) {
      Relation added = read(join, appended.added().relation());
      String old = appended.before();
      note(
          join,
          added,
          old == null ? BagAlgebra.minus(auxiliary.current(join), added) : read(join, old),
          0);
    } else if (change instanceof Change.Edited edited) {
      Relation added = read(join, edited.added().relation());
      Relation removed = read(join, edited.removed().relation());
      String old = edited.before();
      Relation whole =
          old == null
              ? BagAlgebra.union(List.of(BagAlgebra.minus(auxiliary.current(join), added), removed))
              : read(join, old);
      note(
          join,
          BagAlgebra.differing(added, removed),
          whole,
          edited.added().rows() + edited.removed().rows());
    } else {
      return Optional.of(
          "the old rows of join '%s' are gone, and no copy was kept, since it is large beside the source; only add rows to it, or use a source that records its changes"
              .formatted(join.name()));
    }
    return Optional.empty();
  }

  boolean isEmpty() {
    return differing.isEmpty();
  }

  Map<List<String>, Relation> differing() {
    return differing;
  }

  Map<List<String>, ViewSource> before() {
    return before;
  }

  /** Returns the joined tables that dwarf {@code count} source rows, cut down to their matches. */
  Map<List<String>, ViewSource> narrowedTo(ViewSource rows, long count) {
    Map<List<String>, ViewSource> narrowed = new HashMap<>();
    for (Join join : provenance.joins()) {
      if (context.rowsOf(join) > count * NARROWING_RATIO) {
        provenance.narrowedTo(rows, join).ifPresent(few -> narrowed.put(join.path(), few));
      }
    }
    return narrowed;
  }

  /** Returns the work of following the changes, as a share of reading the whole source. */
  double work() {
    return isEmpty() ? 0 : SEARCH_COST + Math.min(2, shareChanged);
  }

  void renewCopies() {
    outdatedCopies.forEach(auxiliary::copy);
  }

  private void note(Join join, Relation rows, Relation old, long changedRows) {
    differing.put(join.path(), rows);
    before.put(join.path(), provenance.asSource(join.path(), join.source(), old));
    shareChanged += (double) changedRows / Math.max(1, context.rowsOf(join));
  }

  private Relation read(Join join, String fromItem) {
    return provenance.read(join.path(), join.source().over(fromItem, List.of()));
  }
}
