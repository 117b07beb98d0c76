package dev.quern.connector.duckdb;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.warehouse.jdbc.Sql;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.List;
import java.util.Properties;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** Writes rows as a Parquet file, through a DuckDB of its own that has one thread. */
final class ParquetWriter {
  private ParquetWriter() {}

  static void write(Path file, List<Column> columns, Iterator<@Nullable Object[]> rows) {
    var settings = new Properties();
    settings.setProperty("threads", "1");
    settings.setProperty("autoinstall_known_extensions", "false");
    try (DuckDBConnection connection =
            new DuckDBDriver().connect("jdbc:duckdb:", settings).unwrap(DuckDBConnection.class);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE file_rows (" + TypedAppender.definitions(columns) + ")");
      try (DuckDBAppender appender = connection.createAppender("file_rows")) {
        while (rows.hasNext()) {
          TypedAppender.append(appender, columns, rows.next());
        }
      }
      statement.execute("COPY file_rows TO " + Sql.text(file.toString()) + " (FORMAT parquet)");
    } catch (SQLException e) {
      throw new QuernException(ErrorCode.INTERNAL, String.valueOf(e.getMessage()), e);
    }
  }
}
