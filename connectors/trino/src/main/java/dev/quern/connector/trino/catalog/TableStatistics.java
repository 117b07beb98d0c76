package dev.quern.connector.trino.catalog;

import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.jdbc.MetadataRow;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;

/** Sizes a table of any connector from the optimizer's statistics, or else by counting. */
public final class TableStatistics {
  private static final int COLUMN_NAME = 0;
  private static final int DATA_SIZE = 1;
  private static final int ROW_COUNT = 4;

  private TableStatistics() {}

  public static TableSize size(TrinoTableName table, JdbcRunner statements) {
    List<MetadataRow> statistics = statements.lookUp("SHOW STATS FOR " + table.sql());
    String count = "SELECT count(*) FROM " + table.sql();
    long rows =
        statistics.stream()
            .filter(row -> !row.isNull(ROW_COUNT))
            .mapToLong(row -> row.number(ROW_COUNT))
            .findFirst()
            .orElseGet(() -> statements.aggregate(count).number(0));
    long bytes =
        statistics.stream()
            .filter(row -> !row.isNull(COLUMN_NAME))
            .mapToLong(row -> row.isNull(DATA_SIZE) ? rows * Long.BYTES : row.number(DATA_SIZE))
            .sum();
    return new TableSize(rows, bytes);
  }
}
