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

  static void withSource(BuildContext context, StoredTable written) {
    withChange(context, written, context.rollup.countSourceRows());
  }

  /** Checks that the table stands for as many rows as the numbers of {@code expected} add up to. */
  static void withChange(BuildContext context, StoredTable written, Relation... expected) {
    long surplus =
        context.total(
            Stream.concat(
                    Stream.of(sourceRows(context, written)),
                    Stream.of(expected).map(BagAlgebra::negated))
                .toList());
    if (surplus == 0) {
      return;
    }
    context.session.confirm(context.sources.snapshots(context.rollup.tables()));
    if (!context.sources.snapshots(context.rollup.tables()).stream()
        .allMatch(Snapshot::isVersioned)) {
      // Such a source may simply have moved between the two reads.
      return;
    }
    throw new QuernException(
        ErrorCode.INVALID_DATA,
        "row counts do not reconcile: the result stands for %d %s rows than the source has; does a join with rely.at_most_one_match match twice?"
            .formatted(Math.abs(surplus), surplus > 0 ? "more" : "fewer"));
  }

  static Relation sourceRows(BuildContext context, StoredTable table) {
    return context.rollup.sourceRowsOf(context.rollup.stored(context.qualify(table)));
  }
}
