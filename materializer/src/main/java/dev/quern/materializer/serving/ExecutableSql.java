package dev.quern.materializer.serving;

import com.google.common.base.Suppliers;
import dev.quern.materializer.serving.tier.LocalStatement;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.render.EngineSql;
import dev.quern.rewriter.routing.Tier;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A statement's SQL: for the local tier while that can serve, and otherwise for the warehouse. */
final class ExecutableSql {
  private final List<DataType> types;
  private final Supplier<EngineSql> onWarehouse;
  private volatile @Nullable LocalStatement local;
  private Cost localCost = Cost.NONE;

  ExecutableSql(
      List<DataType> types, Optional<LocalStatement> local, Supplier<EngineSql> onWarehouse) {
    this.types = types;
    this.local = local.orElse(null);
    this.onWarehouse = Suppliers.memoize(onWarehouse::get);
  }

  Tier tier() {
    return local == null ? Tier.WAREHOUSE : Tier.LOCAL;
  }

  EngineSql sql() {
    LocalStatement statement = local;
    return statement == null ? onWarehouse.get() : statement.sql();
  }

  Optional<Rows> runLocally() {
    LocalStatement statement = local;
    if (statement == null) {
      return Optional.empty();
    }
    long began = System.nanoTime();
    Optional<Rows> rows = statement.run();
    localCost = Cost.of(Duration.ofNanos(System.nanoTime() - began));
    if (rows.isEmpty()) {
      local = null;
    }
    return rows;
  }

  Cost localCost() {
    return localCost;
  }

  Rows runOn(Session session) {
    return session.query(onWarehouse.get().text(), types);
  }

  void cancel() {
    Optional.ofNullable(local).ifPresent(LocalStatement::cancel);
  }
}
