package dev.quern.materializer.refresh.build;

import dev.quern.materializer.serving.inventory.StoredTable;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.incremental.BagAlgebra;
import dev.quern.warehouse.Snapshot;
import java.util.stream.Stream;

/** Checks, before it is published, that a table stands for as many source rows as it should. */
final class Reconciliation {
  private Reconciliation() {}

  static void withSource(BuildContext bench, StoredTable written) {
    withChange(bench, written, bench.rollup.countSourceRows());
  }

  /** The numbers that {@code expected} give add up to the rows that it should stand for. */
  static void withChange(BuildContext bench, StoredTable written, Relation... expected) {
    require(
        bench,
        bench.total(
            Stream.concat(
                    Stream.of(sourceRows(bench, written)),
                    Stream.of(expected).map(BagAlgebra::negated))
                .toList()));
  }

  static Relation sourceRows(BuildContext bench, StoredTable table) {
    return bench.rollup.sourceRowsOf(bench.rollup.stored(bench.qualify(table)));
  }

  private static void require(BuildContext bench, long surplus) {
    if (surplus == 0) {
      return;
    }
    bench.session.confirm(bench.sources.snapshots(bench.rollup.tables()));
    if (!bench.sources.snapshots(bench.rollup.tables()).stream().allMatch(Snapshot::isVersioned)) {
      // Such a source may simply have moved between the two reads.
      return;
    }
    throw new QuernException(
        ErrorCode.INVALID_DATA,
        "row counts do not reconcile: the result stands for %d %s rows than the source has; does a join with rely.at_most_one_match match twice?"
            .formatted(Math.abs(surplus), surplus > 0 ? "more" : "fewer"));
  }
}
