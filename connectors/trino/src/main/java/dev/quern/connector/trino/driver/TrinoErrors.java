package dev.quern.connector.trino.driver;

import com.google.common.base.Throwables;
import dev.quern.warehouse.remote.Diagnosis;
import dev.quern.warehouse.remote.Diagnosis.Kind;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Classifies Trino's errors. The driver gives their numbers but not their names. */
final class TrinoErrors {
  private static final Pattern QUERY_FAILED =
      Pattern.compile("(?s)Query failed \\(#\\w+\\): (?:line \\d+:\\d+: )?(.*)");
  private static final Pattern HTTP_STATUS = Pattern.compile("(?:statusCode=|HTTP )(\\d{3})");

  private static final int ABANDONED_QUERY = 2;
  private static final int USER_CANCELED = 3;
  private static final int PERMISSION_DENIED = 4;
  private static final int NOT_FOUND = 5;
  private static final int INVALID_FUNCTION_ARGUMENT = 7;
  private static final int DIVISION_BY_ZERO = 8;
  private static final int INVALID_CAST_ARGUMENT = 9;
  private static final int INVALID_VIEW = 11;
  private static final int NOT_SUPPORTED = 13;
  private static final int NUMERIC_VALUE_OUT_OF_RANGE = 19;
  private static final int QUERY_REJECTED = 31;
  private static final int QUERY_TEXT_TOO_LARGE = 35;
  private static final int ADMINISTRATIVELY_KILLED = 38;
  private static final int CATALOG_NOT_FOUND = 44;
  private static final int SCHEMA_NOT_FOUND = 45;
  private static final int TABLE_NOT_FOUND = 46;
  private static final int COLUMN_NOT_FOUND = 47;
  private static final int INVALID_LITERAL = 59;
  private static final int VIEW_IS_STALE = 81;
  private static final int GENERIC_INTERNAL_ERROR = 0x1_0000;
  private static final int COMPILER_ERROR = 0x1_0007;
  private static final int GENERIC_INSUFFICIENT_RESOURCES = 0x2_0000;
  private static final int QUERY_QUEUE_FULL = 0x2_0002;
  private static final int EXCEEDED_TIME_LIMIT = 0x2_0003;
  private static final int CLUSTER_OUT_OF_MEMORY = 0x2_0004;
  private static final int FIRST_OF_CONNECTORS = 0x100_0000;
  private static final int ICEBERG_INVALID_METADATA = 0x504_0001;
  private static final int ICEBERG_BAD_DATA = 0x504_0004;
  private static final int ICEBERG_CANNOT_OPEN_SPLIT = 0x504_0006;
  private static final int ICEBERG_MISSING_METADATA = 0x504_000F;

  private TrinoErrors() {}

  static Diagnosis diagnose(SQLException failure) {
    List<Throwable> causes = Throwables.getCausalChain(failure);
    for (Throwable cause : causes) {
      Matcher failed = QUERY_FAILED.matcher(String.valueOf(cause.getMessage()));
      if (cause instanceof SQLException reported && failed.matches()) {
        return new Diagnosis(kind(reported.getErrorCode(), failed.group(1)), failed.group(1));
      }
    }
    return inTransport(causes);
  }

  private static Kind kind(int code, String message) {
    // Iceberg reports an expired or replaced snapshot under several general codes.
    if (message.startsWith("Iceberg snapshot ID does not exist")) {
      return Kind.SOURCE_CHANGED;
    }
    return switch (code) {
      case USER_CANCELED, ADMINISTRATIVELY_KILLED -> Kind.CANCELLED;
      case PERMISSION_DENIED -> Kind.DENIED;
      case NOT_SUPPORTED -> message.contains("not support creating") ? Kind.DENIED : Kind.OTHER;
      case NOT_FOUND, CATALOG_NOT_FOUND, SCHEMA_NOT_FOUND, TABLE_NOT_FOUND -> Kind.MISSING_TABLE;
      // Quern names only columns that it has seen, so the table must have changed.
      case COLUMN_NOT_FOUND -> Kind.SOURCE_CHANGED;
      case INVALID_FUNCTION_ARGUMENT, DIVISION_BY_ZERO, INVALID_CAST_ARGUMENT -> Kind.INVALID_DATA;
      case NUMERIC_VALUE_OUT_OF_RANGE, INVALID_LITERAL -> Kind.INVALID_DATA;
      case INVALID_VIEW, VIEW_IS_STALE -> Kind.UNREADABLE_SOURCE;
      case ICEBERG_INVALID_METADATA, ICEBERG_MISSING_METADATA -> Kind.UNREADABLE_SOURCE;
      case ICEBERG_BAD_DATA, ICEBERG_CANNOT_OPEN_SPLIT -> Kind.UNREADABLE_SOURCE;
      case ABANDONED_QUERY, EXCEEDED_TIME_LIMIT -> Kind.TIMEOUT;
      case QUERY_TEXT_TOO_LARGE -> Kind.LIMIT_EXCEEDED;
      case QUERY_REJECTED, QUERY_QUEUE_FULL, CLUSTER_OUT_OF_MEMORY -> Kind.UNAVAILABLE;
      case GENERIC_INSUFFICIENT_RESOURCES -> Kind.UNAVAILABLE;
      case GENERIC_INTERNAL_ERROR, COMPILER_ERROR -> Kind.OTHER;
      default -> byRange(code);
    };
  }

  private static Kind byRange(int code) {
    if (code < GENERIC_INTERNAL_ERROR) {
      return Kind.OTHER;
    }
    return code > GENERIC_INSUFFICIENT_RESOURCES && code < FIRST_OF_CONNECTORS
        ? Kind.LIMIT_EXCEEDED
        : Kind.UNAVAILABLE;
  }

  private static Diagnosis inTransport(List<Throwable> causes) {
    for (Throwable cause : causes) {
      String message = Objects.toString(cause.getMessage(), cause.getClass().getSimpleName());
      Matcher status = HTTP_STATUS.matcher(message);
      if (cause instanceof IOException) {
        return new Diagnosis(Kind.DISCONNECTED, message);
      } else if (cause instanceof InterruptedException) {
        return new Diagnosis(Kind.CANCELLED, "interrupted");
      } else if (message.startsWith("Authentication failed")) {
        return new Diagnosis(Kind.LOGIN_REFUSED, message);
      } else if (status.find()) {
        return new Diagnosis(byStatus(status.group(1)), "HTTP status " + status.group(1));
      }
    }
    Throwable root = causes.get(causes.size() - 1);
    String detail = String.valueOf(root.getMessage());
    return new Diagnosis(root instanceof SQLException ? Kind.OTHER : Kind.UNAVAILABLE, detail);
  }

  private static Kind byStatus(String status) {
    return switch (status) {
      case "401", "403" -> Kind.LOGIN_REFUSED;
      // A coordinator that has restarted no longer knows the query.
      case "404", "410" -> Kind.DISCONNECTED;
      default -> Kind.UNAVAILABLE;
    };
  }
}
