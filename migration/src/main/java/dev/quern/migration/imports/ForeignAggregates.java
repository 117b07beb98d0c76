package dev.quern.migration.imports;

import static dev.quern.migration.imports.AggregateQuery.refusal;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Catalog;
import dev.quern.model.table.FunctionCall;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.function.WindowFunctions;
import dev.quern.sql.scan.ScannedStatement;
import java.util.List;

/**
 * Finds a call of an aggregate that only the warehouse knows. It parses as a scalar function, so
 * the query seems to have some other fault: no aggregation, or a column that is not grouped.
 */
final class ForeignAggregates {
  private ForeignAggregates() {}

  /**
   * Returns a refusal that names such a function, if the query calls one, or else the given one.
   */
  static QuernException explain(QuernException given, String sql, Catalog catalog) {
    if (given.code() == ErrorCode.UNKNOWN_TABLE
        || given.code().blame() == ErrorCode.Blame.WAREHOUSE) {
      return given;
    }
    // The query may not even parse, since such functions often have syntax of their own.
    for (String name : new ScannedStatement(sql).calledFunctions()) {
      if (!FunctionTranslator.isSameScalar(name)
          && !AggregateFunctions.isAggregate(name)
          && WindowFunctions.named(name).isEmpty()
          && takesOrGivesManyRows(name, catalog)) {
        return refusal(
            "It calls " + name + ", an aggregate or table function that metric views lack");
      }
    }
    return given;
  }

  private static boolean takesOrGivesManyRows(String name, Catalog catalog) {
    try {
      catalog.function(new FunctionCall(name, List.of()));
      return false;
    } catch (QuernException refusal) {
      return refusal.code() == ErrorCode.UNSUPPORTED;
    }
  }
}
