package dev.quern.bi.type;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.quern.model.table.DataType;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The types that results and parameters can have. A value is a {@link Boolean}, a {@link Number}, a
 * {@link String}, a {@code byte[]}, a {@code LocalDate}, {@code LocalDateTime} or {@code Instant},
 * or a {@link java.util.List} of those.
 */
public enum PgType {
  BOOL(16, 1),
  BYTEA(17, -1),
  CHAR(18, 1),
  NAME(19, 64),
  INT8(20, 8),
  INT2(21, 2),
  INT4(23, 4),
  TEXT(25, -1),
  OID(26, 4),
  JSON(114, -1),
  FLOAT4(700, 4),
  FLOAT8(701, 8),
  UNKNOWN(705, -2),
  BPCHAR(1042, -1),
  VARCHAR(1043, -1),
  DATE(1082, 4),
  TIME(1083, 8),
  TIMESTAMP(1114, 8),
  TIMESTAMPTZ(1184, 8),
  INTERVAL(1186, 16),
  NUMERIC(1700, -1),
  UUID(2950, 16),
  BOOL_ARRAY(1000, BOOL),
  CHAR_ARRAY(1002, CHAR),
  NAME_ARRAY(1003, NAME),
  INT2_ARRAY(1005, INT2),
  INT4_ARRAY(1007, INT4),
  TEXT_ARRAY(1009, TEXT),
  BPCHAR_ARRAY(1014, BPCHAR),
  VARCHAR_ARRAY(1015, VARCHAR),
  INT8_ARRAY(1016, INT8),
  FLOAT4_ARRAY(1021, FLOAT4),
  FLOAT8_ARRAY(1022, FLOAT8),
  OID_ARRAY(1028, OID),
  TIMESTAMP_ARRAY(1115, TIMESTAMP),
  DATE_ARRAY(1182, DATE),
  TIMESTAMPTZ_ARRAY(1185, TIMESTAMPTZ),
  NUMERIC_ARRAY(1231, NUMERIC);

  private static final Map<Integer, PgType> BY_OID =
      Arrays.stream(values()).collect(toUnmodifiableMap(PgType::oid, type -> type));

  private final int oid;
  private final int size;
  private final @Nullable PgType element;

  PgType(int oid, int size) {
    this.oid = oid;
    this.size = size;
    this.element = null;
  }

  PgType(int oid, PgType element) {
    this.oid = oid;
    this.size = -1;
    this.element = element;
  }

  /** Returns {@link #UNKNOWN} for 0, which leaves a type open, and for any that Quern lacks. */
  public static PgType withOid(int oid) {
    return BY_OID.getOrDefault(oid, UNKNOWN);
  }

  public static PgType of(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> BOOL;
      case INTEGER -> INT4;
      case BIGINT -> INT8;
      case DECIMAL -> NUMERIC;
      case DOUBLE -> FLOAT8;
      case DATE -> DATE;
      case TIMESTAMP -> TIMESTAMP;
      case TIMESTAMPTZ -> TIMESTAMPTZ;
      case TEXT_ARRAY -> TEXT_ARRAY;
      case INTERVAL -> INTERVAL;
      case TEXT, UNKNOWN, OTHER -> TEXT;
    };
  }

  /** Returns Quern's type for a number, a time or a boolean, and {@code UNKNOWN} for any other. */
  public DataType dataType() {
    return switch (this) {
      case BOOL -> DataType.BOOLEAN;
      case INT2, INT4 -> DataType.INTEGER;
      case INT8, OID -> DataType.BIGINT;
      case FLOAT4, FLOAT8 -> DataType.DOUBLE;
      case NUMERIC -> DataType.NUMERIC;
      case DATE -> DataType.DATE;
      case TIMESTAMP -> DataType.TIMESTAMP;
      case TIMESTAMPTZ -> DataType.TIMESTAMPTZ;
      case INTERVAL -> DataType.INTERVAL;
      default -> DataType.UNKNOWN;
    };
  }

  public int oid() {
    return oid;
  }

  /** Returns the size in bytes, which is negative if it varies. */
  public int size() {
    return size;
  }

  /** Returns the type of an array's elements, or null if it is not an array. */
  public @Nullable PgType element() {
    return element;
  }

  /** Returns the array of this type, or of text if Quern has none. */
  public PgType array() {
    return Arrays.stream(values())
        .filter(type -> type.element == this)
        .findFirst()
        .orElse(TEXT_ARRAY);
  }

  public boolean isNumber() {
    return switch (this) {
      case INT2, INT4, INT8, OID, FLOAT4, FLOAT8, NUMERIC -> true;
      default -> false;
    };
  }

  /** Returns the name that {@code pg_type} has for it. */
  public String pgName() {
    return element == null ? name().toLowerCase(Locale.ROOT) : "_" + element.pgName();
  }
}
