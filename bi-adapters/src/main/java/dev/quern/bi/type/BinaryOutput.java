package dev.quern.bi.type;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes values in PostgreSQL's binary formats. */
public final class BinaryOutput {
  static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);
  static final int NEGATIVE = 0x4000;
  static final int NOT_A_NUMBER = 0xC000;

  private BinaryOutput() {}

  /** A number may be of any class that the type can hold exactly. */
  public static byte[] of(Object value, PgType type, ZoneId zone, Charset charset) {
    PgType element = type.element();
    if (element != null) {
      return array((List<?>) value, element, zone, charset);
    }
    try {
      return switch (type) {
        case BOOL -> new byte[] {(byte) ((Boolean) value ? 1 : 0)};
        case INT2 -> ByteBuffer.allocate(2).putShort(decimal(value).shortValueExact()).array();
        case INT4 -> ByteBuffer.allocate(4).putInt(Math.toIntExact(whole(value))).array();
        case OID -> ByteBuffer.allocate(4).putInt((int) whole(value)).array();
        case INT8 -> ByteBuffer.allocate(8).putLong(whole(value)).array();
        case FLOAT4 -> ByteBuffer.allocate(4).putFloat(((Number) value).floatValue()).array();
        case FLOAT8 -> ByteBuffer.allocate(8).putDouble(((Number) value).doubleValue()).array();
        case NUMERIC -> numeric(decimal(value));
        case DATE -> {
          long days = ((LocalDate) value).toEpochDay() - EPOCH.toLocalDate().toEpochDay();
          yield ByteBuffer.allocate(4).putInt(Math.toIntExact(days)).array();
        }
        case TIMESTAMP -> timestamp((LocalDateTime) value);
        case TIMESTAMPTZ -> timestamp(LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC));
        case BYTEA -> (byte[]) value;
        case CHAR -> Arrays.copyOf(value.toString().getBytes(charset), 1);
        case TIME, INTERVAL, UUID ->
            throw new PgException(
                SqlState.FEATURE_NOT_SUPPORTED, type.pgName() + " can only be read as text");
        default -> Encodings.encode(TextOutput.of(value, zone), charset);
      };
    } catch (ArithmeticException | NumberFormatException e) {
      throw new PgException(
          SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "a value is out of range for type " + type.pgName());
    }
  }

  private static long whole(Object number) {
    return number instanceof Long exact ? exact : decimal(number).longValueExact();
  }

  private static BigDecimal decimal(Object number) {
    return number instanceof BigDecimal exact ? exact : new BigDecimal(number.toString());
  }

  private static byte[] timestamp(LocalDateTime time) {
    long seconds = time.toEpochSecond(ZoneOffset.UTC) - EPOCH.toEpochSecond(ZoneOffset.UTC);
    return ByteBuffer.allocate(8)
        .putLong(Math.multiplyExact(seconds, 1_000_000) + time.get(ChronoField.MICRO_OF_SECOND))
        .array();
  }

  /** Writes digits in base 10,000, aligned on the decimal point, without zeros at either end. */
  private static byte[] numeric(BigDecimal value) {
    int scale = Math.max(0, value.scale());
    int fractionGroups = (scale + 3) / 4;
    String digits =
        value.signum() == 0
            ? ""
            : value.abs().setScale(4 * fractionGroups).unscaledValue().toString();
    int groups = (digits.length() + 3) / 4;
    digits = "0".repeat(4 * groups - digits.length()) + digits;
    int kept = groups;
    while (kept > 0 && digits.startsWith("0000", 4 * (kept - 1))) {
      kept--;
    }
    ByteBuffer bytes = ByteBuffer.allocate(8 + 2 * kept);
    bytes.putShort((short) kept).putShort((short) (groups == 0 ? 0 : groups - fractionGroups - 1));
    bytes.putShort((short) (value.signum() < 0 ? NEGATIVE : 0)).putShort((short) scale);
    for (int group = 0; group < kept; group++) {
      bytes.putShort((short) Integer.parseInt(digits, 4 * group, 4 * group + 4, 10));
    }
    return bytes.array();
  }

  private static byte[] array(List<?> values, PgType element, ZoneId zone, Charset charset) {
    List<byte @Nullable []> encoded = new ArrayList<>();
    int length = values.isEmpty() ? 12 : 20;
    for (Object value : values) {
      byte[] bytes = value == null ? null : of(value, element, zone, charset);
      encoded.add(bytes);
      length += 4 + (bytes == null ? 0 : bytes.length);
    }
    ByteBuffer array = ByteBuffer.allocate(length);
    array
        .putInt(values.isEmpty() ? 0 : 1)
        .putInt(encoded.contains(null) ? 1 : 0)
        .putInt(element.oid());
    if (!values.isEmpty()) {
      array.putInt(values.size()).putInt(1);
    }
    for (byte[] bytes : encoded) {
      array.putInt(bytes == null ? -1 : bytes.length).put(bytes == null ? new byte[0] : bytes);
    }
    return array.array();
  }
}
