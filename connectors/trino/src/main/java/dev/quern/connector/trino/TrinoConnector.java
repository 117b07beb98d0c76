package dev.quern.connector.trino;

import com.google.common.base.Suppliers;
import dev.quern.connector.trino.dialect.TrinoDialect;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.render.Dialect;
import dev.quern.warehouse.Capability;
import dev.quern.warehouse.Connector;
import dev.quern.warehouse.NativeSql;
import dev.quern.warehouse.NativeSql.Trait;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.WarehouseConfig;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/** The connector for Trino, which stores materializations in Iceberg. */
public final class TrinoConnector implements Connector.Jdbc {
  private static final Set<Capability> CAPABILITIES =
      Set.of(
          Capability.LOCAL_TIER,
          Capability.HYBRID_ANSWERS,
          Capability.SKETCHES,
          Capability.PORTABLE_LOWER_CASE);

  private static final NativeSql NATIVE_SQL =
      new NativeSql(
          Set.of(
              Trait.INTEGER_DIVISION,
              Trait.QUOTIENTS_KEEP_SCALE,
              Trait.DATE_DIFFERENCE_IS_INTERVAL,
              Trait.SUNDAY_IS_SEVEN,
              Trait.NULLS_SORT_LAST),
          Set.of(),
          DataType.decimal(DataType.MAX_PRECISION, 0));

  /** The dialect is made on first use, because reading its function table takes time. */
  private final Supplier<Dialect> dialect = Suppliers.memoize(TrinoDialect::new);

  @Override
  public String name() {
    return "trino";
  }

  @Override
  public Dialect dialect() {
    return dialect.get();
  }

  @Override
  public Set<Capability> capabilities() {
    return CAPABILITIES;
  }

  @Override
  public NativeSql nativeSql() {
    return NATIVE_SQL;
  }

  @Override
  public String urlPrefix() {
    return "jdbc:trino:";
  }

  @Override
  public String exampleUrl() {
    return urlPrefix() + "//HOST:8080/CATALOG";
  }

  @Override
  public Warehouse open(WarehouseConfig config, Path projectDir, long localTierBytes) {
    return new TrinoWarehouse(Objects.requireNonNull(config.connection()), config.schema());
  }
}
