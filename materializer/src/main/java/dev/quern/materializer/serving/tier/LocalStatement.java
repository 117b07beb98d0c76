package dev.quern.materializer.serving.tier;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.Relations;
import dev.quern.rewriter.render.EngineSql;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.warehouse.LocalEngine;
import dev.quern.warehouse.Rows;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A statement written for the copies in memory. */
public final class LocalStatement {
  /** The engine holds a result whole, so a larger one is left to the warehouse, which streams. */
  private static final int MOST_ROWS = 50_000;

  private final LocalEngine engine;
  private final EngineSql sql;
  private final List<DataType> types;
  private volatile LocalEngine.@Nullable Query running;
  private volatile boolean cancelled;

  private LocalStatement(LocalEngine engine, EngineSql sql, List<DataType> types) {
    this.engine = engine;
    this.sql = sql;
    this.types = types;
  }

  /**
   * Writes the statement for the copies, or returns nothing if it is not portable. {@code copies}
   * names each stored table's copy.
   */
  static Optional<LocalStatement> of(
      Relation statement,
      Map<String, String> copies,
      LocalEngine engine,
      SqlWriter writer,
      EngineDifferences differences,
      Instant now) {
    List<Relation> steps = Relations.steps(statement).toList();
    if (steps.stream().anyMatch(step -> !Relations.isPortable(step) || differences.touches(step))) {
      return Optional.empty();
    }
    // Only a join gives more rows than the small tables that it reads.
    Relation bounded =
        steps.stream().anyMatch(Relation.Join.class::isInstance)
            ? new Relation.Limit(statement, OptionalLong.of(MOST_ROWS + 1), 0)
            : statement;
    EngineSql sql =
        writer.write(bounded, TableName::toString, name -> requireNonNull(copies.get(name)), now);
    return Optional.of(new LocalStatement(engine, sql, statement.types()));
  }

  public EngineSql sql() {
    return sql;
  }

  /**
   * Runs the statement. It returns nothing if the warehouse should answer after all, as when a copy
   * has just been dropped.
   */
  public Optional<Rows> run() {
    try (LocalEngine.Query query = engine.newQuery()) {
      running = query;
      if (cancelled) {
        query.cancel();
      }
      Rows rows = query.run(sql.text(), types);
      List<@Nullable Object[]> all = new ArrayList<>();
      for (var row = rows.next(); row != null; row = rows.next()) {
        if (all.size() == MOST_ROWS) {
          return Optional.empty();
        }
        all.add(row);
      }
      return Optional.of(Rows.of(all));
    } catch (QuernException failure) {
      if (failure.code() == ErrorCode.CANCELLED) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  public void cancel() {
    cancelled = true;
    LocalEngine.Query query = running;
    if (query != null) {
      query.cancel();
    }
  }
}
