package dev.quern.connector.postgres;

import dev.quern.warehouse.config.ConnectionConfig;
import dev.quern.warehouse.jdbc.ValueReader;
import dev.quern.warehouse.remote.Diagnosis;
import dev.quern.warehouse.remote.DriverAdapter;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Adapts the PostgreSQL driver's settings, values and errors. */
final class PostgresDriverAdapter implements DriverAdapter {

  @Override
  public String name() {
    return "PostgreSQL";
  }

  @Override
  public Driver newDriver() {
    return new org.postgresql.Driver();
  }

  @Override
  public Map<String, String> defaults(ConnectionConfig config) {
    String seconds = Long.toString(Math.max(1, config.connectTimeout().toSeconds()));
    return Map.ofEntries(
        Map.entry("ApplicationName", "quern"),
        Map.entry("connectTimeout", seconds),
        Map.entry("loginTimeout", seconds),
        Map.entry("tcpKeepAlive", "true"));
  }

  @Override
  public ValueReader reader(String engineType) {
    return switch (engineType) {
      case "date" -> (row, column) -> row.getObject(column, LocalDate.class);
      case "timestamp" -> (row, column) -> row.getObject(column, LocalDateTime.class);
      case "timestamptz" -> PostgresDriverAdapter::instant;
      case "numeric" -> PostgresDriverAdapter::numeric;
      default -> ResultSet::getObject;
    };
  }

  @Override
  public Diagnosis diagnose(SQLException failure) {
    ServerErrorMessage server =
        failure instanceof PSQLException known ? known.getServerErrorMessage() : null;
    String detail = String.valueOf(server == null ? failure.getMessage() : server.getMessage());
    return new Diagnosis(kind(Objects.requireNonNullElse(failure.getSQLState(), "XX000")), detail);
  }

  /** The driver gives NaN and the infinities as doubles. */
  private static @Nullable Object numeric(ResultSet row, int column) throws SQLException {
    Object value = row.getObject(column);
    if (value instanceof Double) {
      throw new SQLException(
          "column %d holds the numeric value %s, which is no decimal; correct it in the source, or make it NULL in a database view"
              .formatted(column, value),
          "22003");
    }
    return value;
  }

  /** The driver's infinities have offsets that put them outside the calendar in UTC. */
  private static @Nullable Instant instant(ResultSet row, int column) throws SQLException {
    OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
    if (time == null) {
      return null;
    }
    boolean infinite = time.equals(OffsetDateTime.MAX) || time.equals(OffsetDateTime.MIN);
    return (infinite ? time.withOffsetSameLocal(ZoneOffset.UTC) : time).toInstant();
  }

  private static Diagnosis.Kind kind(String state) {
    return switch (state) {
      case "57P01", "57P02", "57P05", "25P03" -> Diagnosis.Kind.DISCONNECTED;
      case "42501" -> Diagnosis.Kind.DENIED;
      case "25006" -> Diagnosis.Kind.READ_ONLY;
      // This undefined-function error comes, for example, from grouping or sorting json.
      case "42883" -> Diagnosis.Kind.INVALID_DATA;
      case "42P01", "3F000" -> Diagnosis.Kind.MISSING_TABLE;
      case "2BP01" -> Diagnosis.Kind.DEPENDED_ON;
      case "55000" -> Diagnosis.Kind.UNREADABLE_SOURCE;
      // Quern's own cancellations never get here, so this is most likely statement_timeout.
      case "57014", "55P03" -> Diagnosis.Kind.TIMEOUT;
      default -> kindOfClass(state.substring(0, Math.min(2, state.length())));
    };
  }

  private static Diagnosis.Kind kindOfClass(String stateClass) {
    return switch (stateClass) {
      case "08" -> Diagnosis.Kind.DISCONNECTED;
      case "28" -> Diagnosis.Kind.LOGIN_REFUSED;
      case "3D", "53", "57", "58", "HV" -> Diagnosis.Kind.UNAVAILABLE;
      case "21", "22", "P0" -> Diagnosis.Kind.INVALID_DATA;
      case "40" -> Diagnosis.Kind.SOURCE_CHANGED;
      case "54" -> Diagnosis.Kind.LIMIT_EXCEEDED;
      default -> Diagnosis.Kind.OTHER;
    };
  }
}
