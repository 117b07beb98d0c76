package dev.quern.connector.postgres;

import static java.util.stream.Collectors.joining;

import dev.quern.connector.postgres.dialect.PostgresDialect;
import dev.quern.connector.postgres.version.CaptureScripts;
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

/** The connector for PostgreSQL. It has no hybrid answers: snapshots end with a transaction. */
public final class PostgresConnector extends Connector.Jdbc {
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

  public PostgresConnector() {
    super("postgres", PostgresDialect::new, CAPABILITIES, NATIVE_SQL);
  }

  @Override
  public String exampleUrl() {
    return "jdbc:postgresql://HOST:5432/DATABASE";
  }

  @Override
  public Warehouse open(WarehouseConfig config, Path projectDir, long localTierBytes) {
    return new PostgresWarehouse(Objects.requireNonNull(config.connection()), config.schema());
  }

  @Override
  public Optional<String> captureScript(List<String> tables, boolean versionsOnly) {
    return Optional.of(
        tables.stream()
            .map(versionsOnly ? CaptureScripts::watchSql : CaptureScripts::captureSql)
            .map(call -> "\n" + call + ";")
            .collect(joining("", CaptureScripts.installSql(), "")));
  }
}
