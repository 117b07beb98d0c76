package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.QueryErrors;
import java.util.Map;

/** A type in the schema of {@code from_json}. */
public sealed interface JsonType {
  /**
   * A single value. Its type is {@code other} if it cannot be read.
   *
   * @param bits the size of a tinyint, smallint, bigint or 32-bit float, and otherwise zero
   */
  record Scalar(DataType type, int bits) implements JsonType {
    /** Converts text, with NULL or else a failure for what does not fit. */
    Expr cast(Expr text, boolean orNull, SqlEnvironment environment) {
      if (type.is(DataType.Kind.OTHER) || type.is(DataType.Kind.INTERVAL)) {
        throw QueryErrors.unsupported(
            "JSON can be read as a string, number, boolean, date or timestamp, and no other type");
      }
      return orNull
          ? NumberCasts.tryInBits(TryCasts.of(text, type, environment), bits, environment)
          : NumberCasts.inBits(Casts.explicit(text, type, environment), bits, environment);
    }
  }

  /** A struct, whose fields are spelt as their keys are. */
  record Struct(Map<String, JsonType> fields) implements JsonType {}

  /** An array, or a map whose keys are text. */
  record Collection(boolean isMap, JsonType element) implements JsonType {}
}
