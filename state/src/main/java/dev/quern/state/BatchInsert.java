package dev.quern.state;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

/** Inserts many rows over plain JDBC, since Jdbi's binding costs more than SQLite's writing. */
public final class BatchInsert {
  private final String sql;
  private final List<@Nullable Object[]> rows = new ArrayList<>();

  public BatchInsert(String sql) {
    this.sql = sql;
  }

  public void add(@Nullable Object... values) {
    rows.add(values);
  }

  public void execute(Handle db) {
    if (rows.isEmpty()) {
      return;
    }
    try (PreparedStatement insert = db.getConnection().prepareStatement(sql)) {
      for (var row : rows) {
        for (int i = 0; i < row.length; i++) {
          insert.setObject(i + 1, row[i]);
        }
        insert.addBatch();
      }
      insert.executeBatch();
    } catch (SQLException e) {
      throw new UnableToExecuteStatementException(e, null);
    }
  }
}
