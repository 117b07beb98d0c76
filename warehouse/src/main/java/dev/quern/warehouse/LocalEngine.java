package dev.quern.warehouse;

import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import java.util.List;

/** An engine for small tables in memory, which runs each query on the thread that asks. */
public interface LocalEngine extends AutoCloseable {
  /** Returns the SQL name of one of its tables. */
  String qualify(String table);

  /**
   * Creates a table, and reads it back to verify it. Only one thread at a time may load and drop.
   *
   * @return the memory that the table takes
   */
  long load(String table, List<Column> columns, Rows rows);

  /** A query that has begun keeps its rows. A later one fails with {@code UNKNOWN_TABLE}. */
  void drop(String table);

  Query newQuery();

  @Override
  void close();

  /** One statement, which any thread may cancel. */
  interface Query extends AutoCloseable {
    /** Runs the query. The engine has computed the whole result by the time that this returns. */
    Rows run(String sql, List<DataType> types);

    void cancel();

    @Override
    void close();
  }
}
