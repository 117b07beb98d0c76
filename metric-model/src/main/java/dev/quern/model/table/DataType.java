package dev.quern.model.table;

import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A SQL type. Precision and scale are zero unless it is a decimal.
 *
 * @param nesting what a struct, an array or a map holds; these are of the kind {@code OTHER}
 * @param origin the source's type for text or an array of text, which {@link #equals} ignores
 */
public record DataType(
    Kind kind,
    int precision,
    int scale,
    Equality equality,
    @Nullable NestedType nesting,
    TextOrigin origin) {
  public static final int MAX_PRECISION = 38;

  private static final Pattern DECIMAL_NAME =
      Pattern.compile("(?i)decimal\\((\\d\\d?), *(\\d\\d?)\\)");

  public static final DataType BOOLEAN = of(Kind.BOOLEAN);
  public static final DataType INTEGER = of(Kind.INTEGER);
  public static final DataType BIGINT = of(Kind.BIGINT);
  public static final DataType DOUBLE = of(Kind.DOUBLE);
  public static final DataType TEXT = of(Kind.TEXT);
  public static final DataType DATE = of(Kind.DATE);
  public static final DataType TIMESTAMP = of(Kind.TIMESTAMP);
  public static final DataType TIMESTAMPTZ = of(Kind.TIMESTAMPTZ);
  public static final DataType TEXT_ARRAY = of(Kind.TEXT_ARRAY);
  public static final DataType INTERVAL = of(Kind.INTERVAL);
  public static final DataType UNKNOWN = of(Kind.UNKNOWN);
  public static final DataType OTHER = of(Kind.OTHER);

  public static final DataType VARCHAR = TEXT.from(TextOrigin.VARCHAR);
  public static final DataType CITEXT_ARRAY =
      new DataType(Kind.TEXT_ARRAY, 0, 0, Equality.CASELESS, null);
  public static final DataType CITEXT = new DataType(Kind.TEXT, 0, 0, Equality.CASELESS, null);
  public static final DataType COLLATED_TEXT =
      new DataType(Kind.TEXT, 0, 0, Equality.COLLATED, null);

  /**
   * SQL's {@code numeric} without a size, where each value has its own scale. It has the largest
   * possible size, so that any type derived from it is this one again.
   */
  public static final DataType NUMERIC =
      new DataType(Kind.DECIMAL, 131_072 + 16_383, 16_383, Equality.EXACT, null);

  /** How values are compared for equality. Only text can have a rule other than {@code EXACT}. */
  public enum Equality {
    EXACT,
    /** Ignores case, as {@code citext} does, except when compared with plain text. */
    CASELESS,
    /** Follows a nondeterministic collation, even when compared with plain text. */
    COLLATED
  }

  /** The families of types, each with the Java class of its values. */
  public enum Kind {
    /** {@link Boolean}. */
    BOOLEAN,
    /** {@link Long}, within 32 bits. */
    INTEGER,
    /** {@link Long}. */
    BIGINT,
    /** {@link java.math.BigDecimal}, at the type's scale unless that is {@link #NUMERIC}. */
    DECIMAL,
    /** {@link Double}. */
    DOUBLE,
    /** {@link String}. */
    TEXT,
    /** {@link java.time.LocalDate}. */
    DATE,
    /** {@link java.time.LocalDateTime}, to the microsecond. */
    TIMESTAMP,
    /** {@link java.time.Instant}, to the microsecond. */
    TIMESTAMPTZ,
    /** A {@link java.util.List} of strings. */
    TEXT_ARRAY,
    /** An operand of date arithmetic; no column has it. */
    INTERVAL,
    /** A NULL or quoted literal that takes its type from where it is used; no column has it. */
    UNKNOWN,
    /** A type of the engine's own, which is passed through and read as a {@link String}. */
    OTHER
  }

  DataType(Kind kind, int precision, int scale, Equality equality, @Nullable NestedType nesting) {
    this(kind, precision, scale, equality, nesting, TextOrigin.TEXT);
  }

  public static DataType of(Kind kind) {
    return new DataType(kind, 0, 0, Equality.EXACT, null);
  }

  /** Returns a decimal, capped at the widest that every engine has, or else {@link #NUMERIC}. */
  public static DataType decimal(int precision, int scale) {
    if (precision >= NUMERIC.wholeDigits() || scale >= NUMERIC.scale) {
      return NUMERIC;
    }
    int places = Math.min(scale, MAX_PRECISION);
    int digits = Math.min(Math.max(precision, Math.max(1, places)), MAX_PRECISION);
    return new DataType(Kind.DECIMAL, digits, places, Equality.EXACT, null);
  }

  /** Returns the type that a name such as {@code decimal(18,2)} stands for. */
  public static Optional<DataType> parseDecimal(String name) {
    Matcher size = DECIMAL_NAME.matcher(name);
    return size.matches()
        ? Optional.of(decimal(Integer.parseInt(size.group(1)), Integer.parseInt(size.group(2))))
        : Optional.empty();
  }

  public DataType from(TextOrigin source) {
    return new DataType(kind, precision, scale, equality, nesting, source);
  }

  public boolean is(Kind other) {
    return kind == other;
  }

  /** Returns whether this is text, or an array of it, in which different strings can be equal. */
  public boolean isLooseText() {
    return equality != Equality.EXACT;
  }

  public boolean isUnsized() {
    return precision > MAX_PRECISION;
  }

  /** Returns whether the embedded engine has this type with the same meaning. */
  public boolean isPortable() {
    return kind != Kind.OTHER && !isLooseText() && !isUnsized();
  }

  /** Returns the name that the API shows, such as {@code decimal(15,2)}. */
  public String shownName() {
    return (isPortable() ? this : of(kind)).toString();
  }

  public boolean isInteger() {
    return kind == Kind.INTEGER || kind == Kind.BIGINT;
  }

  public boolean isExactNumber() {
    return isInteger() || kind == Kind.DECIMAL;
  }

  public boolean isNumber() {
    return isExactNumber() || kind == Kind.DOUBLE;
  }

  /** Returns how many digits an exact number may have before the point. */
  public int wholeDigits() {
    return switch (kind) {
      case INTEGER -> 10;
      case BIGINT -> 19;
      default -> precision - scale;
    };
  }

  public boolean isTemporal() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ;
  }

  /** Ignores the origin, since stored rows mean the same whatever it is. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DataType type
        && kind == type.kind
        && precision == type.precision
        && scale == type.scale
        && equality == type.equality
        && Objects.equals(nesting, type.nesting);
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, precision, scale, equality, nesting);
  }

  @Override
  public String toString() {
    if (nesting != null) {
      return nesting.toString();
    }
    if (isLooseText()) {
      return (equality == Equality.CASELESS ? "ci" : "collated_") + of(kind);
    }
    return kind == Kind.DECIMAL && !isUnsized()
        ? "decimal(" + precision + "," + scale + ")"
        : kind.name().toLowerCase(Locale.ROOT);
  }
}
