package dev.quern.materializer.refresh.build;

import dev.quern.materializer.serving.freshness.PinnedSources;
import dev.quern.materializer.serving.inventory.Generation;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.materializer.serving.inventory.StoredTable;
import dev.quern.materializer.serving.inventory.TableHolds;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.SourceChangedException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.incremental.BagAlgebra;
import dev.quern.rewriter.incremental.IncrementalMaintenance;
import dev.quern.rewriter.incremental.Provenance;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Holds the session, the pinned sources and the new tables of one attempt at a refresh. */
final class BuildContext {
  final Materialization materialization;
  final Rollup rollup;
  final Session session;
  final PinnedSources sources;

  final IncrementalMaintenance maintenance;
  final Provenance provenance;
  private final TableHolds holds;
  private final SqlWriter writer;

  BuildContext(
      Materialization materialization,
      Session session,
      PinnedSources sources,
      TableHolds holds,
      SqlWriter writer) {
    this.materialization = materialization;
    this.rollup = materialization.rollup();
    this.session = session;
    this.sources = sources;
    this.maintenance = new IncrementalMaintenance(rollup);
    this.provenance = new Provenance(rollup);
    this.holds = holds;
    this.writer = writer;
  }

  static QuernException superseded() {
    return new SourceChangedException("the materialization changed during its refresh");
  }

  /** Keeps a generation's tables until the attempt ends. */
  void hold(Generation generation) {
    if (!generation.tables().stream().allMatch(holds::hold)) {
      throw superseded();
    }
  }

  /** Writes a new table, which is dropped after the attempt unless it is published. */
  StoredTable write(Relation contents) {
    String table = holds.reserve();
    return new StoredTable(table, session.createTable(table, sql(contents)));
  }

  StoredTable writeContents(Relation rows) {
    return write(rollup.clustered(rows));
  }

  Relation readContents(StoredTable contents) {
    return rollup.stored(qualify(contents));
  }

  String qualify(StoredTable table) {
    return holds.qualify(table.name());
  }

  Relation read(StoredTable table, List<DataType> types) {
    return BagAlgebra.stored(qualify(table), types);
  }

  /** Fails if the rollup's table has gone. Listing all tables would slow with their number. */
  void requireReadable(StoredTable contents) {
    fetch(readContents(contents).project(List.of(Literal.TRUE)), 0);
  }

  /** Adds up the one number that each relation gives, in one statement. NULL counts as zero. */
  long total(List<Relation> numbers) {
    return fetch(BagAlgebra.union(numbers), numbers.size()).stream()
        .mapToLong(row -> Literal.valueOf(row.get(0), Long.class).orElse(0L))
        .sum();
  }

  /**
   * Checks that a table stands for as many source rows as the {@code expected} numbers add up to.
   */
  void reconcile(StoredTable written, Relation... expected) {
    List<Relation> signed = new ArrayList<>(List.of(rollup.sourceRowsOf(readContents(written))));
    Stream.of(expected).map(BagAlgebra::negated).forEach(signed::add);
    long surplus = total(signed);
    if (surplus == 0) {
      return;
    }
    List<Snapshot> read = sources.snapshots(rollup.tables());
    session.confirm(read);
    // A source without a version may simply have moved between the two reads.
    if (read.stream().allMatch(Snapshot::isVersioned)) {
      throw new QuernException(
          ErrorCode.INVALID_DATA,
          "row counts do not reconcile: the result stands for %d %s rows than the source has; does a join with rely.at_most_one_match match twice?"
              .formatted(Math.abs(surplus), surplus > 0 ? "more" : "fewer"));
    }
  }

  /** Returns the rows of all the tables that a join reads. */
  long rowsOf(Join join) {
    return sources.snapshots(join.source().tables().keySet()).stream()
        .mapToLong(table -> table.size().rows())
        .sum();
  }

  ViewSource source() {
    return rollup.view().dataset().source();
  }

  Snapshot fact() {
    return sources.snapshot(rollup.view().factTable());
  }

  Instant asOf() {
    return sources.asOf(rollup.tables());
  }

  private String sql(Relation relation) {
    return writer.write(relation, sources::relation, asOf()).text();
  }

  /** Reads at most {@code limit} rows, as constants. */
  List<List<Literal>> fetch(Relation relation, int limit) {
    return LiteralRows.read(
        session, sql(new Relation.Limit(relation, OptionalLong.of(limit), 0)), relation.types());
  }
}
