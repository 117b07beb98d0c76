package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.sql.Language;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** Explicit and implicit conversions. */
public final class Casts {
  private Casts() {}

  public static Expr explicit(Expr value, DataType type, SqlEnvironment environment) {
    DataType from = value.type();
    if (from.equals(type)) {
      return value;
    }
    if (Literal.isNull(value)) {
      return Literal.nullOf(type);
    }
    if (from.nesting() != null && !environment.isQuery()) {
      throw QueryErrors.typeMismatch(
          "Cannot cast " + from + " to " + type + "; pick one of its members");
    }
    Optional<String> text = Literal.valueOf(value, String.class);
    if (text.isPresent()) {
      return ofConstant(text.get(), type, environment.language(), environment.zone());
    }
    // A viewer's attribute is left to ViewerFolding, which converts it once it is known.
    if (from.is(DataType.Kind.TEXT)
        && (!value.readsViewer() || value.contains(SourceColumn.class))) {
      if (type.isTemporal()) {
        return TimeCasts.strict(value, type, environment);
      }
      if (type.is(DataType.Kind.BOOLEAN)) {
        return Formulas.orFail(
            BooleanWords.of(environment.language()).read(value), "Not a valid boolean", value);
      }
    }
    boolean toText = type.is(DataType.Kind.TEXT);
    if (toText && from.is(DataType.Kind.TIMESTAMPTZ) && environment.isQuery()) {
      return FormatFunctions.withOffset(value, environment.zone());
    }
    if (toText && from.is(DataType.Kind.TEXT_ARRAY)) {
      return FunctionTable.call(environment.isQuery() ? "in_braces" : "in_brackets", value);
    }
    if (toText
        && !environment.isQuery()
        && value instanceof Call days
        && days.is(Builtin.DAYS_BETWEEN)) {
      throw QueryErrors.unsupported(
          "The difference of two dates is an interval, which cannot be text; use datediff");
    }
    Optional<Expr> interval =
        type.is(DataType.Kind.INTERVAL) ? Intervals.fromConcatenation(value) : Optional.empty();
    if (interval.isPresent()) {
      return interval.get();
    }
    if (from.is(DataType.Kind.TIMESTAMPTZ) && (type.isTemporal() || toText)) {
      return Calls.cast(Zones.local(value, environment.zone()), type);
    }
    if (!isCastable(from, type)) {
      throw QueryErrors.typeMismatch("Cannot cast " + from + " to " + type);
    }
    if (type.is(DataType.Kind.TIMESTAMPTZ) && from.isTemporal()) {
      return Zones.instant(value, environment);
    }
    if (type.is(DataType.Kind.TIMESTAMPTZ)
        && from.is(DataType.Kind.TEXT)
        && !environment.zone().normalized().equals(ZoneOffset.UTC)) {
      // The engine would read a time without an offset as UTC, so TRY_CAST goes first. The engine
      // then reads, or refuses, whatever is left.
      return Calls.of(
          Builtin.COALESCE, type, TryCasts.of(value, type, environment), Calls.cast(value, type));
    }
    return from.isNumber()
        ? NumberCasts.convert(value, type, environment)
        : Calls.cast(value, type);
  }

  static Expr ofConstant(String text, DataType type, Language language, ZoneId zone) {
    if (type.is(DataType.Kind.BOOLEAN)) {
      return BooleanWords.of(language).constant(text);
    }
    return type.isTemporal()
        ? TimeCasts.constant(text, type, language, zone)
        : Literals.parse(text, type, zone);
  }

  private static boolean isCastable(DataType from, DataType to) {
    if (from.is(DataType.Kind.INTERVAL) || to.is(DataType.Kind.INTERVAL)) {
      return false;
    }
    return CommonTypes.common(from, to).isPresent()
        || from.is(DataType.Kind.TEXT)
        || from.is(DataType.Kind.OTHER)
        || to.is(DataType.Kind.TEXT)
        || (from.is(DataType.Kind.BOOLEAN) && to.isInteger())
        || (from.isInteger() && to.is(DataType.Kind.BOOLEAN));
  }

  /** Casts a value implicitly, or returns empty if the language does not allow that. */
  static Optional<Expr> implicit(Expr value, DataType type, SqlEnvironment environment) {
    DataType from = value.type();
    boolean widens =
        CommonTypes.common(from, type).equals(Optional.of(type))
            || (type.isInteger() && CommonTypes.isWhole(from));
    // Spark converts to and from text freely; PostgreSQL does not.
    boolean viaText =
        !environment.isQuery()
            && (from.is(DataType.Kind.TEXT) || type.is(DataType.Kind.TEXT))
            && !from.is(DataType.Kind.TEXT_ARRAY)
            && !type.is(DataType.Kind.TEXT_ARRAY);
    return widens || viaText ? Optional.of(explicit(value, type, environment)) : Optional.empty();
  }

  public static Expr toCondition(Expr value, SqlEnvironment environment) {
    if (!value.type().is(DataType.Kind.BOOLEAN) && !value.type().is(DataType.Kind.UNKNOWN)) {
      throw QueryErrors.typeMismatch("A condition must be boolean, not " + value.type());
    }
    return explicit(value, DataType.BOOLEAN, environment);
  }

  /** Returns the values in their common type. */
  public static List<Expr> unify(String operation, List<Expr> values, SqlEnvironment environment) {
    // Next to a double, quoted text is read as a double, and so may be NaN.
    boolean numeric =
        values.stream().anyMatch(value -> value.type().isNumber())
            && values.stream().noneMatch(value -> value.type().is(DataType.Kind.DOUBLE));
    List<Expr> typed =
        values.stream().map(v -> numeric && !Literal.isNull(v) ? asNumber(v) : v).toList();
    DataType type = DataType.UNKNOWN;
    for (Expr value : typed) {
      type =
          CommonTypes.common(type, value.type())
              .orElseThrow(() -> CommonTypes.mismatch(operation, values));
    }
    DataType common = type.is(DataType.Kind.UNKNOWN) ? DataType.TEXT : type;
    return typed.stream().map(value -> explicit(value, common, environment)).toList();
  }

  /** Types an untyped literal: quoted digits become a number, and NULL an integer. */
  static Expr asNumber(Expr value) {
    if (!value.type().is(DataType.Kind.UNKNOWN)) {
      return value;
    }
    return Literal.valueOf(value, String.class)
        .map(Literals::number)
        .orElse(Literal.nullOf(DataType.INTEGER));
  }

  /** Gives a value a type that a column can have. */
  public static Expr toColumn(Expr value) {
    if (value.type().is(DataType.Kind.INTERVAL)) {
      throw QueryErrors.unsupported(
          "An interval cannot be a column; take EXTRACT(EPOCH FROM ...) of it, or subtract dates");
    }
    return value instanceof Literal literal && value.type().is(DataType.Kind.UNKNOWN)
        ? new Literal(literal.value(), DataType.TEXT)
        : value;
  }
}
