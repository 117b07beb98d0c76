package dev.quern.server.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.materializer.refresh.runs.RefreshRequest;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What pgjdbc learns from the catalog of a real project. */
class JdbcMetadataTest {
  private static final String SALES =
      """
      source: numbers
      comment: What's sold
      dimensions:
        - {name: Order Size, expr: n, comment: In pieces}
        - {name: day, expr: "DATE '2024-01-01'"}
      measures:
        - {name: total, expr: "CAST(SUM(n) AS DECIMAL(12, 2))", comment: Before tax}
      materialization:
        materialized_views: [{name: by_size, type: aggregated, dimensions: [Order Size], measures: [total]}]
      """;

  private static WireShop wire;
  private static Connection connection;
  private static DatabaseMetaData metadata;

  @BeforeAll
  static void start(@TempDir Path dir) throws Exception {
    wire = new WireShop(dir);
    wire.shop.write("views/sold.yaml", SALES);
    connection = wire.connect("");
    metadata = connection.getMetaData();
  }

  @AfterAll
  static void stop() throws SQLException {
    connection.close();
    wire.close();
  }

  @Test
  void listsViewsWithTheirComments() throws SQLException {
    assertThat(read(metadata.getCatalogs(), "TABLE_CAT")).containsExactly("quern");
    assertThat(read(metadata.getSchemas(), "TABLE_SCHEM"))
        .containsExactly("information_schema", "pg_catalog", "public", "quern");
    assertThat(
            read(
                metadata.getTables("quern", "public", "so%", new String[] {"TABLE", "VIEW"}),
                "TABLE_NAME",
                "TABLE_TYPE",
                "REMARKS"))
        .containsExactly("sold|VIEW|What's sold");
    assertThat(read(metadata.getTables(null, null, "query\\_history", null), "TABLE_SCHEM"))
        .containsExactly("quern");
  }

  @Test
  void describesColumnsAndMarksMeasuresAlsoOnceResultsAreBinary() throws SQLException {
    for (int run = 0; run < 7; run++) {
      assertThat(
              read(
                  metadata.getColumns(null, "public", "sold", "%"),
                  "ORDINAL_POSITION",
                  "COLUMN_NAME",
                  "TYPE_NAME",
                  "COLUMN_SIZE",
                  "DECIMAL_DIGITS",
                  "REMARKS"))
          .containsExactly(
              "1|Order Size|int8|19|0|In pieces",
              "2|day|date|13|0|null",
              "3|total|numeric|12|2|Measure: Before tax");
    }
    assertThat(read(metadata.getColumns(null, null, null, null), "TABLE_NAME"))
        .contains("pg_class", "sold");
  }

  @Test
  void findsNoKeysIndexesOrRoutines() throws SQLException {
    for (ResultSet none :
        List.of(
            metadata.getPrimaryKeys(null, "public", "sold"),
            metadata.getImportedKeys(null, "public", "sold"),
            metadata.getExportedKeys(null, "public", "sold"),
            metadata.getCrossReference(null, "public", "sold", null, "public", "numbers"),
            metadata.getIndexInfo(null, "public", "sold", false, true),
            metadata.getBestRowIdentifier(null, "public", "sold", 0, true),
            metadata.getProcedures(null, null, "%"),
            metadata.getProcedureColumns(null, "public", "%", "%"),
            metadata.getFunctions(null, "public", "%"),
            metadata.getFunctionColumns(null, "public", "%", "%"),
            metadata.getUDTs(null, null, "%", null))) {
      assertThat(none.next()).isFalse();
    }
  }

  @Test
  void describesTheServer() throws SQLException {
    assertThat(read(metadata.getTypeInfo(), "TYPE_NAME", "DATA_TYPE"))
        .contains("int8|" + Types.BIGINT, "_text|" + Types.ARRAY);
    assertThat(read(metadata.getTablePrivileges(null, "public", "sold"), "GRANTEE", "PRIVILEGE"))
        .containsExactly("PUBLIC|SELECT");
    assertThat(read(metadata.getColumnPrivileges(null, "quern", "columns", "kind"), "PRIVILEGE"))
        .contains("SELECT");
    assertThat(read(metadata.getVersionColumns(null, "public", "sold"), "COLUMN_NAME")).hasSize(1);
    assertThat(metadata.getSQLKeywords()).contains("ilike");
    assertThat(metadata.getMaxColumnNameLength()).isEqualTo(63);
    assertThat(metadata.getMaxColumnsInIndex()).isEqualTo(32);
    assertThat(metadata.getDefaultTransactionIsolation())
        .isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
    assertThat(metadata.getUserName()).isEqualTo("ana");
    assertThat(connection.getSchema()).isEqualTo("public");
    assertThat(connection.getCatalog()).isEqualTo("quern");
  }

  @Test
  void describesResults() throws SQLException {
    ResultSetMetaData columns =
        query("SELECT day, MEASURE(total) AS total FROM sold GROUP BY 1").getMetaData();
    assertThat(columns.getColumnTypeName(1)).isEqualTo("date");
    assertThat(List.of(columns.getPrecision(2), columns.getScale(2))).containsExactly(12, 2);
    assertThat(columns.isAutoIncrement(1)).isFalse();
    assertThat(columns.isNullable(1)).isNotEqualTo(ResultSetMetaData.columnNoNulls);
  }

  @Test
  void followsEditsToViews() throws Exception {
    String view =
        "source: numbers\ndimensions: [{name: %s, expr: n}]\nmeasures: [{name: many, expr: COUNT(1)}]\n";
    for (String name : List.of("before", "afterwards")) {
      wire.shop.write("views/edited.yaml", view.formatted(name));
      assertThat(read(metadata.getColumns(null, null, "edited", null), "COLUMN_NAME"))
          .containsExactly(name, "many");
    }
  }

  @Test
  void showsMaterializationsRefreshesAndQueriesButNotPings() throws Exception {
    wire.project.project().view("sold");
    wire.project.materializer().refresh().refresh("sold", RefreshRequest.AUTO);
    String sql = "SELECT MEASURE(total) FROM sold";
    query(sql);
    wire.awaitEnd(sql);
    assertThat(read(query("SELECT 1"), "?column?")).containsExactly("1");
    assertThat(read(query("select version()"), "version").get(0)).startsWith("PostgreSQL 15.0");

    assertThat(
            read(
                query("SELECT * FROM quern.materializations WHERE view_name = 'sold'"),
                "name",
                "state",
                "dimensions",
                "row_count"))
        .containsExactly("by_size|fresh|{\"Order Size\"}|1000");
    assertThat(
            read(
                query("SELECT * FROM quern.refreshes WHERE view_name = 'sold'"),
                "materialization",
                "strategy"))
        .contains("by_size|full");
    assertThat(
            read(
                query("SELECT * FROM quern.query_history ORDER BY id DESC LIMIT 1"),
                "user_name",
                "sql",
                "materializations"))
        .containsExactly("ana|" + sql + "|{by_size}");
  }

  private static ResultSet query(String sql) throws SQLException {
    Statement statement = connection.createStatement();
    statement.closeOnCompletion();
    return statement.executeQuery(sql);
  }

  private static List<String> read(ResultSet rows, String... columns) throws SQLException {
    try (rows) {
      List<String> lines = new ArrayList<>();
      while (rows.next()) {
        var line = new StringJoiner("|");
        for (String column : columns) {
          line.add(rows.getString(column));
        }
        lines.add(line.toString());
      }
      return lines;
    }
  }
}
