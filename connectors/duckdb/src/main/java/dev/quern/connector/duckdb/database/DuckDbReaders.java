package dev.quern.connector.duckdb.database;

import dev.quern.warehouse.jdbc.ValueReader;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Picks, for each column, the one getter of DuckDB's driver that is right for all its values. */
final class DuckDbReaders {
  private DuckDbReaders() {}

  static ValueReader of(String engineType) {
    return switch (engineType) {
      // Read as an object, it passes through the JVM's zone and is an hour off when clocks go back.
      case "TIMESTAMP WITH TIME ZONE" -> DuckDbReaders::instant;
      case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" ->
          (row, column) -> row.getObject(column, LocalDateTime.class);
      // This covers dates too: asking for LocalDate by class would use the Julian calendar before
      // 1582.
      default -> ResultSet::getObject;
    };
  }

  private static @Nullable Instant instant(ResultSet row, int column) throws SQLException {
    long micros = row.getLong(column);
    return row.wasNull() ? null : Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
