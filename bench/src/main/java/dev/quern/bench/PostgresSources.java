package dev.quern.bench;

import dev.quern.connector.postgres.version.CaptureScripts;
import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.IntConsumer;

/** PostgreSQL tables with primary keys and row capture. */
final class PostgresSources implements TpchSources {
  private static final Map<String, String> TABLES =
      Map.of(
          "lineitem",
              """
              l_orderkey bigint, l_shipdate date, l_quantity numeric(15,2), \
              l_extendedprice numeric(15,2), l_discount numeric(15,2)""",
          "orders", "o_orderkey bigint PRIMARY KEY, o_custkey bigint",
          "customer", "c_custkey bigint PRIMARY KEY, c_nationkey bigint, c_mktsegment text",
          "nation", "n_nationkey bigint PRIMARY KEY, n_name text");

  private final ScratchDatabase database = ScratchDatabase.require(Engine.POSTGRES);

  PostgresSources(Tpch tpch) throws IOException, SQLException {
    for (var table : TABLES.entrySet()) {
      WarehouseTables.load(tpch, table.getKey(), table.getValue(), database);
      database.execute(CaptureScripts.installSql(), CaptureScripts.captureSql(table.getKey()));
    }
  }

  @Override
  public String attachTo(Path project) {
    return database.yaml();
  }

  @Override
  public Map<String, IntConsumer> changes() {
    return Map.of(
        "6,000 new lines",
        round ->
            database.execute(
                "INSERT INTO lineitem SELECT * FROM lineitem WHERE l_orderkey %% 500 = %d LIMIT %d"
                    .formatted(round, NEW_LINES)));
  }

  @Override
  public void close() {
    database.close();
  }
}
