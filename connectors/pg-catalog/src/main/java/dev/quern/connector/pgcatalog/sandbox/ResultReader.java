package dev.quern.connector.pgcatalog.sandbox;

import dev.quern.bi.backend.HeapShare;
import dev.quern.bi.catalog.tables.ObjectNames;
import dev.quern.bi.catalog.tables.SystemType;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.ResultColumn;
import dev.quern.connector.pgcatalog.translate.StorageNames;
import dev.quern.connector.pgcatalog.translate.Translation;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives DuckDB's results PostgreSQL's types. */
final class ResultReader {
  private static final long MOST_BYTES = 64 << 20;
  private static final int BYTES_PER_VALUE = 16;
  private static final int OVERHEAD_PER_VALUE = 32;

  private final List<ResultColumn> columns = new ArrayList<>();
  private final Map<Integer, SystemType> references = new HashMap<>();
  private final Supplier<ObjectNames> names;
  private final HeapShare.Claim claim;
  private long bytes;
  private long values;

  ResultReader(
      ResultSetMetaData metadata,
      Translation.ColumnTypes types,
      Supplier<ObjectNames> names,
      HeapShare.Claim claim)
      throws SQLException {
    this.claim = claim;
    this.names = names;
    for (int i = 0; i < metadata.getColumnCount(); i++) {
      String name = metadata.getColumnLabel(i + 1);
      PgType stored = typeOf(metadata.getColumnTypeName(i + 1));
      SystemType evident = types.of(i, name);
      if (evident != null && evident.isReference() && stored == PgType.OID) {
        references.put(i, evident);
        columns.add(new ResultColumn(name, PgType.TEXT));
      } else {
        columns.add(new ResultColumn(name, evident == null ? stored : refined(stored, evident)));
      }
    }
  }

  List<ResultColumn> columns() {
    return columns;
  }

  List<@Nullable Object[]> rows(ResultSet results) throws SQLException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    while (results.next()) {
      @Nullable Object[] row = new Object[columns.size()];
      for (int i = 0; i < row.length; i++) {
        Object value = results.getObject(i + 1);
        SystemType reference = references.get(i);
        row[i] =
            reference != null && value instanceof Number oid
                ? names.get().name(reference, oid.longValue())
                : value(value, columns.get(i).type());
      }
      rows.add(row);
    }
    return rows;
  }

  private @Nullable Object value(@Nullable Object value, PgType type) throws SQLException {
    bytes += BYTES_PER_VALUE + (value instanceof String text ? text.length() : 0);
    if (bytes > MOST_BYTES) {
      throw new PgException(
          SqlState.PROGRAM_LIMIT_EXCEEDED, "the result of a catalog query may be at most 64 MB");
    }
    if (!claim.growTo(bytes + ++values * OVERHEAD_PER_VALUE)) {
      throw new PgException(
          SqlState.OUT_OF_MEMORY,
          "the results of catalog queries that have not been read take too much memory");
    }
    PgType element = type.element();
    if (value instanceof Array array && element != null) {
      List<@Nullable Object> values = new ArrayList<>();
      for (Object each : (Object[]) array.getArray()) {
        values.add(value(each, element));
      }
      return values;
    } else if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    } else if (value instanceof java.sql.Timestamp time) {
      return time.toLocalDateTime();
    } else if (value == null
        || type.isNumber()
        || value instanceof Boolean
        || value instanceof LocalDate
        || value instanceof LocalDateTime) {
      return value;
    }
    return value.toString();
  }

  /** DuckDB has one type for text, name and "char", and calls a bare NULL an integer. */
  private static PgType refined(PgType stored, SystemType evident) {
    if (evident.name().equals("unknown")) {
      return PgType.TEXT;
    }
    boolean fits = StorageNames.of(evident).equals(StorageNames.of(SystemType.of(stored)));
    return fits && evident.wireType() != PgType.UNKNOWN ? evident.wireType() : stored;
  }

  private static PgType typeOf(String stored) {
    if (stored.endsWith("[]")) {
      return typeOf(stored.substring(0, stored.length() - 2)).array();
    }
    return switch (stored) {
      case "BOOLEAN" -> PgType.BOOL;
      case "TINYINT", "SMALLINT" -> PgType.INT2;
      case "INTEGER" -> PgType.INT4;
      case "UINTEGER" -> PgType.OID;
      case "BIGINT", "HUGEINT" -> PgType.INT8;
      case "FLOAT" -> PgType.FLOAT4;
      case "DOUBLE" -> PgType.FLOAT8;
      case "DATE" -> PgType.DATE;
      case "TIMESTAMP" -> PgType.TIMESTAMP;
      case "TIMESTAMP WITH TIME ZONE" -> PgType.TIMESTAMPTZ;
      case "JSON" -> PgType.JSON;
      default -> stored.startsWith("DECIMAL") ? PgType.NUMERIC : PgType.TEXT;
    };
  }
}
