package dev.quern.materializer.serving.tier;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.Relations;
import dev.quern.warehouse.Capability;
import dev.quern.warehouse.Connector;
import dev.quern.warehouse.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Knows where the embedded engine would give another answer than the warehouse. */
record EngineDifferences(Connector warehouse, AgreedTimeZones zones) {
  /** Engines differ in how they change case, and in results that are not finite numbers. */
  private static final List<String> FUNCTIONS = List.of("upper", "initcap", "power(", "exp(");

  /** Tells whether one step of a statement could give other rows on a copy. */
  boolean touches(Relation step) {
    return !warehouse.isEmbedded()
        && Relations.expressions(step).stream()
            .anyMatch(expr -> expr.anyMatch(part -> part instanceof Call call && diverges(call)));
  }

  private boolean diverges(Call call) {
    if (call.operator() instanceof Operator.Portable function) {
      String signature = function.signature();
      // Each engine has its own dialect of regular expressions.
      return signature.contains(", regex")
          || FUNCTIONS.stream().anyMatch(signature::startsWith)
          || (signature.startsWith("lower") && !warehouse.supports(Capability.PORTABLE_LOWER_CASE));
    }
    if (call.is(Builtin.TO_LOCAL) || call.is(Builtin.FROM_LOCAL)) {
      return !zones.include(Literal.valueOf(call.arg(1), String.class).orElseThrow());
    }
    return call.is(Builtin.CAST) && castDiverges(call.arg(0).type(), call.type());
  }

  /** The local engine spells large doubles in its own way, and reads text that others refuse. */
  private static boolean castDiverges(DataType from, DataType to) {
    return to.is(DataType.Kind.TEXT) ? from.is(DataType.Kind.DOUBLE) : from.is(DataType.Kind.TEXT);
  }

  /**
   * Wraps rows so that they fail at a value that must not be copied. The local engine takes NaN for
   * the greatest number, which not every warehouse does, and infinities add up to it.
   */
  Rows screen(Rows rows) {
    if (warehouse.supports(Capability.NAN_IS_GREATEST)) {
      return rows;
    }
    return new Rows() {
      @Override
      public @Nullable Object @Nullable [] next() {
        var row = rows.next();
        if (row != null) {
          for (Object value : row) {
            if (value instanceof Double number && !Double.isFinite(number)) {
              throw new QuernException(
                  ErrorCode.UNSUPPORTED,
                  "it holds " + number + ", which the warehouse compares in its own way");
            }
          }
        }
        return row;
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }
}
