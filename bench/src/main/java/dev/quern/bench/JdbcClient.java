package dev.quern.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends SQL with its values written in, as BI tools do, and reads every value of the answer. */
record JdbcClient(Connection connection) implements QueryClient {
  /** Opens an empty DuckDB in this process. */
  static JdbcClient inMemory() throws SQLException {
    return new JdbcClient(DriverManager.getConnection("jdbc:duckdb:"));
  }

  @Override
  public Answer ask(String sql) throws SQLException {
    List<List<@Nullable Object>> rows = rows(sql);
    return () -> rows;
  }

  List<List<@Nullable Object>> rows(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      int width = result.getMetaData().getColumnCount();
      List<List<@Nullable Object>> rows = new ArrayList<>();
      while (result.next()) {
        List<@Nullable Object> row = new ArrayList<>(width);
        for (int column = 1; column <= width; column++) {
          row.add(result.getObject(column));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
