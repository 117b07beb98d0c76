package dev.quern.bench;

import static java.util.stream.Collectors.joining;

import dev.quern.testing.ScratchDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/** Loads the TPC-H columns that the sales view reads into a warehouse. */
final class WarehouseTables {
  private static final Map<String, String> COLUMNS =
      Map.of(
          "lineitem",
              """
              l_orderkey bigint, l_partkey bigint, l_suppkey bigint, l_quantity decimal(15,2), \
              l_extendedprice decimal(15,2), l_discount decimal(15,2), l_returnflag varchar, \
              l_shipdate date, l_commitdate date, l_receiptdate date, l_shipmode varchar""",
          "orders", "o_orderkey bigint, o_custkey bigint, o_orderpriority varchar",
          "customer", "c_custkey bigint, c_nationkey bigint, c_mktsegment varchar",
          "nation", "n_nationkey bigint, n_regionkey bigint, n_name varchar",
          "region", "r_regionkey bigint, r_name varchar",
          "part", "p_partkey bigint, p_brand varchar, p_type varchar",
          "supplier", "s_suppkey bigint, s_nationkey bigint");

  private WarehouseTables() {}

  /** Loads from Trino's own TPC-H catalog, which has the same rows as the Parquet files. */
  static void loadIceberg(ScratchDatabase trino, double scale) {
    for (var table : COLUMNS.entrySet()) {
      trino.execute(
          "CREATE TABLE %s AS SELECT %s FROM %s.%1$s"
              .formatted(table.getKey(), casts(table.getValue()), trinoSchema(scale)));
    }
  }

  static String trinoSchema(double scale) {
    return "tpch.\"sf" + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString() + "\"";
  }

  static void loadPostgres(ScratchDatabase postgres, Tpch tpch) throws IOException, SQLException {
    for (var table : COLUMNS.entrySet()) {
      load(tpch, table.getKey(), table.getValue(), postgres);
    }
  }

  /** Creates a PostgreSQL table with these column definitions, and fills it from TPC-H. */
  static void load(Tpch tpch, String table, String columns, ScratchDatabase postgres)
      throws IOException, SQLException {
    postgres.execute("CREATE TABLE " + table + " (" + columns + ")");
    String names = Stream.of(columns.split(", ")).map(WarehouseTables::name).collect(joining(", "));
    Path csv = Tpch.scratch("postgres").resolve("rows.csv");
    Tpch.run(
        "COPY (SELECT %s FROM %s) TO %s (HEADER false)"
            .formatted(names, tpch.table(table), Tpch.quote(csv)));
    try (Connection connection = postgres.connect();
        InputStream rows = Files.newInputStream(csv)) {
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY " + table + " FROM STDIN (FORMAT csv)", rows);
    }
    postgres.execute("VACUUM ANALYZE " + table);
  }

  /** Trino's TPC-H catalog names its columns without prefixes such as {@code l_}. */
  private static String casts(String columns) {
    StringJoiner casts = new StringJoiner(", ");
    for (String column : columns.split(", ", -1)) {
      String name = name(column);
      casts.add(
          "CAST(%s AS%s) AS %s"
              .formatted(name.substring(2), column.substring(name.length()), name));
    }
    return casts.toString();
  }

  private static String name(String column) {
    return column.substring(0, column.indexOf(' '));
  }
}
