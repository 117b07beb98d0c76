package dev.quern.materializer.refresh.build;

import dev.quern.materializer.serving.freshness.PinnedSources;
import dev.quern.materializer.serving.inventory.Generation;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.materializer.serving.inventory.StoredTable;
import dev.quern.materializer.serving.inventory.StoredTables;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.SourceChangedException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.incremental.BagAlgebra;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Holds the session, the pinned sources and the new tables of one attempt at a refresh. */
final class BuildContext implements AutoCloseable {
  final Materialization materialization;
  final Rollup rollup;
  final Session session;
  final PinnedSources sources;

  private final StoredTables tables;
  private final SqlWriter writer;
  private final List<String> held = new ArrayList<>();

  BuildContext(
      Materialization materialization,
      Session session,
      PinnedSources sources,
      StoredTables tables,
      SqlWriter writer) {
    this.materialization = materialization;
    this.rollup = materialization.rollup();
    this.session = session;
    this.sources = sources;
    this.tables = tables;
    this.writer = writer;
  }

  static QuernException superseded() {
    return new SourceChangedException("the materialization changed during its refresh");
  }

  /** Keeps a generation's tables until the attempt ends. */
  void hold(Generation generation) {
    for (String table : generation.tables()) {
      if (!tables.hold(table)) {
        throw superseded();
      }
      held.add(table);
    }
  }

  /** Writes a new table, which is dropped after the attempt unless it is published. */
  StoredTable write(Relation contents) {
    String table = tables.reserve();
    held.add(table);
    return new StoredTable(table, session.createTable(table, sql(contents)));
  }

  String qualify(StoredTable table) {
    return tables.qualify(table.name());
  }

  Relation read(StoredTable table, List<DataType> types) {
    return BagAlgebra.stored(qualify(table), types);
  }

  /** Fails if the rollup's table has gone. Listing all tables would slow with their number. */
  void requireReadable(StoredTable contents) {
    fetch(rollup.stored(qualify(contents)).project(List.of(Literal.TRUE)), 0);
  }

  /** Adds up the one number that each relation gives, in one statement. NULL counts as zero. */
  long total(List<Relation> numbers) {
    return fetch(BagAlgebra.union(numbers), numbers.size()).stream()
        .mapToLong(row -> Literal.valueOf(row.get(0), Long.class).orElse(0L))
        .sum();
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

  @Override
  public void close() {
    held.forEach(tables::release);
  }

  /** Reads at most {@code limit} rows, as constants. */
  List<List<Literal>> fetch(Relation relation, int limit) {
    return LiteralRows.read(
        session, sql(new Relation.Limit(relation, OptionalLong.of(limit), 0)), relation.types());
  }
}
