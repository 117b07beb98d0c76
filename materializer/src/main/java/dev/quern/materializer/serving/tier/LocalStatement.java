package dev.quern.materializer.serving.tier;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.render.EngineSql;
import dev.quern.warehouse.LocalEngine;
import dev.quern.warehouse.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A statement written for the copies in memory. */
public final class LocalStatement {
  /** The engine holds a result whole, so a larger one is left to the warehouse, which streams. */
  static final int MOST_ROWS = 50_000;

  private final LocalEngine engine;
  private final EngineSql sql;
  private final List<DataType> types;
  private volatile LocalEngine.@Nullable Query running;
  private volatile boolean cancelled;

  LocalStatement(LocalEngine engine, EngineSql sql, List<DataType> types) {
    this.engine = engine;
    this.sql = sql;
    this.types = types;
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
