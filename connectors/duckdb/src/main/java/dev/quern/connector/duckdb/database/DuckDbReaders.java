package dev.quern.connector.duckdb.database;

import dev.quern.model.table.DataType;
import dev.quern.warehouse.jdbc.ValueReader;
import dev.quern.warehouse.jdbc.ValueReaders;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks, for each column, the one getter of DuckDB's driver that is right for all its values. */
final class DuckDbReaders {
  private DuckDbReaders() {}

  static List<ValueReader> of(ResultSetMetaData columns, List<DataType> types) throws SQLException {
    if (columns.getColumnCount() != types.size()) {
      throw new SQLException(
          "expected " + types.size() + " columns but the query has " + columns.getColumnCount());
    }
    List<ValueReader> readers = new ArrayList<>(types.size());
    for (int i = 0; i < types.size(); i++) {
      readers.add(ValueReaders.of(types.get(i), driver(columns.getColumnTypeName(i + 1))));
    }
    return readers;
  }

  private static ValueReader driver(String engineType) {
    return switch (engineType) {
      // As an object it passes through the JVM's zone, and is an hour off when clocks go back.
      case "TIMESTAMP WITH TIME ZONE" -> DuckDbReaders::instant;
      case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" ->
          (row, column) -> row.getObject(column, LocalDateTime.class);
      // Dates too: asking for LocalDate by class would use the Julian calendar before 1582.
      default -> ResultSet::getObject;
    };
  }

  private static @Nullable Instant instant(ResultSet row, int column) throws SQLException {
    long micros = row.getLong(column);
    return row.wasNull() ? null : Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
