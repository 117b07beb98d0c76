package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import java.util.ArrayList;
import java.util.List;

/** The aggregates, other than percentiles, that sort their values. */
final class OrderedAggregates {
  private OrderedAggregates() {}

  /** Binds {@code string_agg}, with arguments as {@link AggregateFunction#JOINED} takes them. */
  static Expr joined(Arguments args) {
    if (args.size() % 3 != 2) {
      throw args.mismatch();
    }
    Expr value = args.text(0);
    List<Expr> operands = new ArrayList<>(List.of(value, Literal.text(args.constantText(1))));
    boolean sortsByValue = false;
    for (int i = 2; i < args.size() && !sortsByValue; i += 3) {
      Expr key = EnumOrder.key(Casts.toColumn(args.get(i)));
      if (!(key instanceof Literal)) {
        operands.addAll(List.of(key, args.get(i + 1), args.get(i + 2)));
        sortsByValue = key.equals(value);
      }
    }
    if (!sortsByValue) {
      // Ties would otherwise be ordered differently on each engine and route.
      operands.addAll(List.of(value, Literal.FALSE, Literal.FALSE));
    }
    return Aggregate.of(AggregateFunction.JOINED, DataType.TEXT, operands.toArray(Expr[]::new));
  }

  static boolean sortsByOtherKeys(Aggregate aggregate) {
    return aggregate.function() == AggregateFunction.JOINED && aggregate.args().size() > 5;
  }

  static Expr mode(Arguments args) {
    if (args.expect(2).get(1).equals(Literal.TRUE)) {
      throw QueryErrors.unsupported("mode() cannot sort with DESC");
    }
    Expr value = Casts.toColumn(args.get(0));
    return Aggregate.of(AggregateFunction.MODE, value.type(), value);
  }
}
