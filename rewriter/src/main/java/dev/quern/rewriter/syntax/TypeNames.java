package dev.quern.rewriter.syntax;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.sql.DialectFeature;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlErrors;
import dev.quern.sql.SqlParser.CastContext;
import dev.quern.sql.SqlParser.TimeZoneContext;
import dev.quern.sql.SqlParser.TypeContext;
import java.util.Set;
import java.util.function.BiFunction;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The types that a cast may name, in either dialect. */
final class TypeNames {
  private static final int FLOAT_DIGITS = 24;
  private static final DataType SPARK_DECIMAL = DataType.decimal(10, 0);

  private static final int MICROSECOND_PLACES = 6;

  private static final Set<String> PADDED = Set.of("char", "character", "bpchar");

  private TypeNames() {}

  static SqlNode cast(SqlNode value, TypeContext type, ParserRuleContext at, NodeFactory nodes) {
    Form.Cast form = form(type, nodes);
    boolean isAttempt = at instanceof CastContext written && written.TRY_CAST() != null;
    boolean dropsZone =
        name(type).equals("timestamp_ntz")
            || (type.timeZone() != null && type.timeZone().WITHOUT() != null);
    SqlNode operand =
        dropsZone && !nodes.isQuery()
            ? nodes.call("WITHOUT TIME ZONE", at, value, nodes.constant(Literal.of(isAttempt), at))
            : value;
    SqlNode cast = nodes.form(isAttempt ? new Form.TryCast(form) : form, at, operand);
    if (!nodes.isQuery()) {
      return cast;
    }
    BiFunction<String, Integer, SqlNode> sized =
        (function, size) -> nodes.call(function, at, cast, nodes.constant(Literal.of(size), at));
    DataType target = form.type();
    if (type.VARYING() == null && PADDED.contains(name(type))) {
      if (type.NUMBER().isEmpty() && name(type).equals("bpchar")) {
        return nodes.call("CHAR(n)", at, cast);
      }
      return sized.apply("CHAR(n)", type.NUMBER().isEmpty() ? 1 : digits(type, 0));
    }
    if (target == null || type.NUMBER().isEmpty()) {
      return cast;
    }
    if (target.isTemporal() && digits(type, 0) < MICROSECOND_PLACES) {
      if (target.is(DataType.Kind.DATE)) {
        throw SqlErrors.unsupported("A date with a size", type);
      }
      return sized.apply("TIMESTAMP(n)", digits(type, 0));
    }
    return target.is(DataType.Kind.TEXT)
        ? nodes.form(form, at, sized.apply("left", digits(type, 0)))
        : cast;
  }

  static Form.Cast form(TypeContext type, NodeFactory nodes) {
    String name = type.VARYING() == null ? name(type) : "varchar";
    if (!Set.of("decimal", "numeric", "dec").contains(name)) {
      return new Form.Cast(named(name, type.timeZone(), type), bits(name, type, nodes));
    }
    if (type.NUMBER().isEmpty()) {
      return new Form.Cast(nodes.isQuery() ? null : SPARK_DECIMAL);
    }
    int precision = digits(type, 0);
    int scale = type.NUMBER().size() > 1 ? digits(type, 1) : 0;
    if (precision < 1 || precision > DataType.MAX_PRECISION || scale > precision) {
      throw SqlErrors.at(
          type.getStart(),
          ErrorCode.INVALID_VALUE,
          "A decimal has 1 to 38 digits, and no more places than digits");
    }
    return new Form.Cast(DataType.decimal(precision, scale));
  }

  private static String name(TypeContext type) {
    return Quoting.lastPart(type.qualifiedName());
  }

  private static int bits(String name, TypeContext type, NodeFactory nodes) {
    return switch (name) {
      case "tinyint", "byte" -> Byte.SIZE;
      case "smallint", "int2", "short" -> Short.SIZE;
      case "bigint", "int8", "long" -> Long.SIZE;
      case "real", "float4" -> Float.SIZE;
      case "float" -> !nodes.isQuery() || isShortFloat(type, nodes) ? Float.SIZE : 0;
      default -> 0;
    };
  }

  /** PostgreSQL's float is a double, unless it asks for few enough binary digits. */
  private static boolean isShortFloat(TypeContext type, NodeFactory nodes) {
    return type.NUMBER().isEmpty()
        ? nodes.has(DialectFeature.FLOAT_IS_REAL)
        : digits(type, 0) <= FLOAT_DIGITS;
  }

  private static int digits(TypeContext type, int index) {
    String text = type.NUMBER(index).getText();
    if (!text.matches("\\d{1,9}")) {
      throw SqlErrors.at(
          type.getStart(), ErrorCode.INVALID_VALUE, "The size of a type must be a whole number");
    }
    return Integer.parseInt(text);
  }

  static DataType named(String name, @Nullable TimeZoneContext zone, ParserRuleContext at) {
    return switch (name) {
      case "boolean", "bool" -> DataType.BOOLEAN;
      case "tinyint", "smallint", "int", "integer", "int2", "int4", "byte", "short" ->
          DataType.INTEGER;
      case "bigint", "int8", "long" -> DataType.BIGINT;
      case "double", "float", "real", "float4", "float8" -> DataType.DOUBLE;
      case "text", "string", "char", "character", "bpchar", "name" -> DataType.TEXT;
      case "varchar" -> DataType.VARCHAR;
      case "date" -> DataType.DATE;
      case "timestamp" ->
          zone != null && zone.WITH() != null ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP;
      case "timestamp_ntz" -> DataType.TIMESTAMP;
      case "timestamptz", "timestamp_ltz" -> DataType.TIMESTAMPTZ;
      case "interval" -> DataType.INTERVAL;
      default -> throw SqlErrors.unsupported("Type '" + name + "'", at);
    };
  }
}
