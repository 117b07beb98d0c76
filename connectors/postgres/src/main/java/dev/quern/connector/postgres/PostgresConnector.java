package dev.quern.connector.postgres;

import com.google.common.base.Suppliers;
import dev.quern.connector.postgres.dialect.PostgresDialect;
import dev.quern.connector.postgres.version.CaptureScripts;
import dev.quern.rewriter.render.Dialect;
import dev.quern.warehouse.Capability;
import dev.quern.warehouse.Connector;
import dev.quern.warehouse.NativeSql;
import dev.quern.warehouse.NativeSql.Trait;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.WarehouseConfig;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The connector for PostgreSQL. It has no hybrid answers: snapshots end with a transaction. */
public final class PostgresConnector implements Connector.Jdbc {
  private static final Set<Capability> CAPABILITIES =
      Set.of(Capability.LOCAL_TIER, Capability.NAN_IS_GREATEST);

  private static final NativeSql NATIVE_SQL =
      new NativeSql(
          Set.of(
              Trait.INTEGER_DIVISION,
              Trait.WHOLE_RESULTS_ARE_DECIMALS,
              Trait.ROUNDS_DOUBLES_TO_EVEN,
              Trait.CONCAT_SKIPS_NULLS,
              Trait.BACKSLASH_ESCAPES_LIKE,
              Trait.TEXT_SORTS_BY_COLLATION),
          Set.of("percentile_cont", "greatest", "least", "trim", "ltrim", "rtrim"),
          null);

  /** The dialect is made on first use, because reading its function table takes time. */
  private final Supplier<Dialect> dialect = Suppliers.memoize(PostgresDialect::new);

  @Override
  public String name() {
    return "postgres";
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
    return "jdbc:postgresql:";
  }

  @Override
  public String exampleUrl() {
    return urlPrefix() + "//HOST:5432/DATABASE";
  }

  @Override
  public Warehouse open(WarehouseConfig config, Path projectDir, long localTierBytes) {
    return new PostgresWarehouse(Objects.requireNonNull(config.connection()), config.schema());
  }

  @Override
  public Optional<String> captureScript(List<String> tables, boolean versionsOnly) {
    var script = new StringBuilder(CaptureScripts.installSql());
    for (String table : tables) {
      script
          .append('\n')
          .append(versionsOnly ? CaptureScripts.watchSql(table) : CaptureScripts.captureSql(table))
          .append(';');
    }
    return Optional.of(script.toString());
  }
}
