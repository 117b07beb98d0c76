package dev.quern.rewriter.syntax;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.SortKey;
import dev.quern.rewriter.algebra.WindowFrame;
import dev.quern.rewriter.function.JsonRead;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a call in the syntax tree stands for. Calcite resolves names, scopes and grouping; it is
 * told nothing of types or functions, whose rules are PostgreSQL's or Spark's rather than its own.
 */
public sealed interface Form {
  /** An entry of the statement's constants. Equal constants share one. */
  record Constant(int index) implements Form {}

  /** A parameter of the view that is being defined, by its name in lower case. */
  record Parameter(String name) implements Form {}

  /** A scalar function or an operator. */
  record Scalar(String name) implements Form {}

  /**
   * A cast. A null type stands for a decimal of no stated size.
   *
   * @param bits the size of a tinyint, smallint, bigint or 32-bit float, and otherwise zero
   */
  record Cast(@Nullable DataType type, int bits) implements Form {
    public Cast(@Nullable DataType type) {
      this(type, 0);
    }

    /** Calcite tells forms apart by this, and a type's own name leaves its origin out. */
    @Override
    public String toString() {
      return "Cast[" + type + ", " + bits + (type == null ? "" : ", " + type.origin().type()) + "]";
    }
  }

  /** A cast that gives NULL for a value that it cannot convert. */
  record TryCast(Cast cast) implements Form {}

  /** A read of one value out of the JSON text that is its operand. */
  record Json(JsonRead read) implements Form {}

  /** A test of whether a value is in a constant array, whose elements may be cast first. */
  record InArray(@Nullable Cast elements) implements Form {}

  /** An aggregate or window function. The condition of a filtered one is its last operand. */
  record Aggregation(String name, boolean distinct, boolean filtered) implements Form {}

  /**
   * A window call. It takes the function's operands, then the partition keys, then the sort keys.
   */
  record Over(
      Aggregation function,
      int partitionKeys,
      List<SortKey.Direction> order,
      @Nullable WindowFrame frame)
      implements Form {}

  /** The last sort key under DISTINCT ON: each row's number, of which only 1 is kept. */
  record DistinctOnRank() implements Form {}

  /** A wrapper for its operand, in a place where Calcite insists on a boolean. */
  record Condition() implements Form {}

  /** A wrapper for its operand, which is one of the few calls that Calcite types itself. */
  record Value() implements Form {}
}
