package dev.quern.migration.imports;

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
  static QuernException explain(QuernException refusal, String sql, Catalog catalog) {
    if (refusal.code() == ErrorCode.UNKNOWN_TABLE
        || refusal.code().blame() == ErrorCode.Blame.WAREHOUSE) {
      return refusal;
    }
    // The query may not even parse, since such functions often have syntax of their own.
    return new ScannedStatement(sql)
        .calledFunctions().stream()
            .filter(
                name ->
                    !FunctionTranslator.isSameScalar(name)
                        && !AggregateFunctions.isAggregate(name)
                        && WindowFunctions.named(name).isEmpty())
            .filter(name -> takesOrGivesManyRows(name, catalog))
            .findFirst()
            .map(
                name ->
                    QueryFlattener.refusal(
                        "It calls "
                            + name
                            + ", an aggregate or table function that metric views lack"))
            .orElse(refusal);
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
