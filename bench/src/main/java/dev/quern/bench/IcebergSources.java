package dev.quern.bench;

import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntConsumer;

/** Iceberg tables from Trino's own TPC-H catalog, with order lines partitioned by month. */
final class IcebergSources implements TpchSources {
  private final ScratchDatabase database = ScratchDatabase.require(Engine.TRINO);

  IcebergSources(double scale) {
    String tpch = WarehouseTables.trinoSchema(scale);
    database.execute(
        """
        CREATE TABLE lineitem WITH (partitioning = ARRAY['month(l_shipdate)']) AS
        SELECT orderkey AS l_orderkey, linenumber AS l_linenumber, shipdate AS l_shipdate,
          CAST(quantity AS decimal(15, 2)) AS l_quantity, CAST(extendedprice AS decimal(15, 2)) AS l_extendedprice,
          CAST(discount AS decimal(15, 2)) AS l_discount
        FROM $.lineitem
        """
            .replace("$", tpch),
        "CREATE TABLE orders AS SELECT orderkey AS o_orderkey, custkey AS o_custkey FROM %s.orders"
            .formatted(tpch),
        "CREATE TABLE customer AS SELECT custkey AS c_custkey, nationkey AS c_nationkey, mktsegment AS c_mktsegment FROM %s.customer"
            .formatted(tpch),
        "CREATE TABLE nation AS SELECT nationkey AS n_nationkey, name AS n_name FROM %s.nation"
            .formatted(tpch));
  }

  @Override
  public String attachTo(Path project) {
    return database.yaml();
  }

  @Override
  public Map<String, IntConsumer> changes() {
    Map<String, IntConsumer> changes = new LinkedHashMap<>();
    changes.put(
        "6,000 new lines",
        round ->
            database.execute(
                "INSERT INTO lineitem SELECT * FROM lineitem WHERE l_shipdate >= DATE '1998-07-01' AND l_orderkey %% 20 = %d LIMIT %d"
                    .formatted(round, NEW_LINES)));
    changes.put(
        "A MERGE corrects 1,000 rows in 5 old months",
        round ->
            database.execute(
                """
                MERGE INTO lineitem l USING (
                  SELECT l_orderkey, l_linenumber FROM lineitem WHERE l_shipdate BETWEEN DATE '1993-01-01' AND DATE '1993-05-31'
                  ORDER BY xxhash64(to_big_endian_64(l_orderkey * 8 + l_linenumber + %d)) LIMIT 1000) fix
                ON l.l_orderkey = fix.l_orderkey AND l.l_linenumber = fix.l_linenumber AND l.l_shipdate < DATE '1993-06-01'
                WHEN MATCHED THEN UPDATE SET l_quantity = l.l_quantity + 1
                """
                    .formatted(round * 1_000_000_000L)));
    return changes;
  }

  @Override
  public void close() {
    database.close();
  }
}
