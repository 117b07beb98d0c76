package dev.quern.warehouse.jdbc;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.Rows;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Streams a JDBC result. */
public final class JdbcRows implements Rows {
  /** The statement that a result belongs to. */
  public interface Owner {
    /** Throws if the statement was cancelled. */
    void checkRunning();

    /** Runs after the last row, and throws if the result ended early. */
    default void finish() throws SQLException {}

    QuernException failure(SQLException cause);

    /** Frees the statement and its connection; does nothing the second time. */
    void close();
  }

  private final ResultSet result;
  private final List<ValueReader> readers = new ArrayList<>();
  private final Owner owner;
  private boolean exhausted;

  /**
   * Starts to read a result.
   *
   * @param types the columns' types; empty to read them as {@link MetadataRow} expects
   * @param driver gives the reader for an engine's type, with dates and times as java.time
   */
  public JdbcRows(
      ResultSet result, List<DataType> types, Function<String, ValueReader> driver, Owner owner)
      throws SQLException {
    this.result = result;
    this.owner = owner;
    ResultSetMetaData columns = result.getMetaData();
    int count = columns.getColumnCount();
    if (!types.isEmpty() && count != types.size()) {
      throw new SQLException("expected " + types.size() + " columns but the query has " + count);
    }
    for (int i = 1; i <= count; i++) {
      DataType type =
          types.isEmpty() ? MetadataRow.typeOf(columns.getColumnType(i)) : types.get(i - 1);
      readers.add(driver.apply(columns.getColumnTypeName(i)).as(type));
    }
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    if (exhausted) {
      return null;
    }
    try {
      boolean found = result.next();
      // A driver may end a cancelled result as though it were complete.
      owner.checkRunning();
      if (!found) {
        owner.finish();
        exhausted = true;
        close();
        return null;
      }
      @Nullable Object[] row = new Object[readers.size()];
      for (int i = 0; i < row.length; i++) {
        row[i] = read(i);
      }
      return row;
    } catch (SQLException e) {
      throw owner.failure(e);
    }
  }

  private @Nullable Object read(int index) throws SQLException {
    try {
      return readers.get(index).read(result, index + 1);
    } catch (ArithmeticException e) {
      throw new QuernException(
          ErrorCode.INVALID_DATA,
          "a value in column " + (index + 1) + " is out of range for its type",
          e);
    } catch (ClassCastException | NumberFormatException e) {
      throw new QuernException(
          ErrorCode.INTERNAL, "the engine gave column " + (index + 1) + " an unexpected type", e);
    }
  }

  @Override
  public void close() {
    owner.close();
  }
}
