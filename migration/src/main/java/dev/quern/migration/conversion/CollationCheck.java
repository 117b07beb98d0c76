package dev.quern.migration.conversion;

import dev.quern.migration.imports.AggregateQuery;
import dev.quern.migration.imports.Term;
import dev.quern.model.table.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds whether a query's result depends on how text sorts, which a collation may change. */
final class CollationCheck {
  static final String NOTE =
      "It orders text, which Quern does by code point. Unless the column's collation is \"C\", the result may differ.";

  private CollationCheck() {}

  static boolean mattersTo(AggregateQuery query) {
    boolean isCut = query.limit().isPresent() || query.offset() > 0;
    List<Term> terms = new ArrayList<>(query.outputTerms());
    Stream.of(query.conditions(), query.groups(), query.having()).forEach(terms::addAll);
    query.tables().forEach(table -> terms.addAll(table.leftJoinOn()));
    return (isCut && query.order().stream().anyMatch(key -> isText(key.term())))
        || terms.stream().anyMatch(CollationCheck::ordersText);
  }

  private static boolean ordersText(Term term) {
    return (term.is("<", "<=", ">", ">=", "BETWEEN", "min", "max", "least", "greatest")
            && term.operands().stream().anyMatch(it -> isText(it) && !it.isConstant()))
        || term.operands().stream().anyMatch(CollationCheck::ordersText);
  }

  private static boolean isText(Term term) {
    return term.type().is(DataType.Kind.TEXT);
  }
}
