package dev.quern.migration.imports;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Catalog;
import dev.quern.model.table.FunctionCall;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.function.WindowFunctions;
import dev.quern.rewriter.syntax.SqlGrammarLexer;
import java.util.List;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/**
 * Finds a call of an aggregate that only the warehouse knows. It parses as a scalar function, so
 * the query seems to have some other fault: no aggregation, or a column that is not grouped.
 */
final class ForeignAggregates {
  private ForeignAggregates() {}

  /** The truer reason why a query was refused, or else the one given. */
  static QuernException explain(QuernException refusal, String sql, Catalog catalog) {
    if (refusal.code() == ErrorCode.UNKNOWN_TABLE
        || refusal.code().blame() == ErrorCode.Blame.WAREHOUSE) {
      return refusal;
    }
    List<? extends Token> tokens = Spelling.tokens(sql);
    return IntStream.range(0, tokens.size())
        .filter(at -> isCall(tokens, at))
        .mapToObj(at -> Spelling.word(tokens, at))
        .distinct()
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
                    "It calls " + name + ", an aggregate or table function that metric views lack"))
        .orElse(refusal);
  }

  /** After these words, a name and a bracket begin a list of columns. */
  private static boolean isCall(List<? extends Token> tokens, int at) {
    return tokens.get(at).getType() == SqlGrammarLexer.WORD
        && Spelling.word(tokens, at + 1).equals("(")
        && !Spelling.word(tokens, at - 1).matches("with|as|\\)|::");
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
