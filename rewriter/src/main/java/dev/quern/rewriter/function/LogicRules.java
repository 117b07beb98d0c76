package dev.quern.rewriter.function;

import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Normalizes conditions: flat conjunctions, constants on the right, no double negation. */
final class LogicRules {
  private LogicRules() {}

  static Optional<Expr> apply(Call call) {
    if (!(call.operator() instanceof Builtin builtin)) {
      return Optional.empty();
    }
    Builtin mirrored = builtin.mirrored();
    if (mirrored != null && call.arg(0) instanceof Literal && !(call.arg(1) instanceof Literal)) {
      return Optional.of(Calls.test(mirrored, call.arg(1), call.arg(0)));
    }
    List<Expr> args = call.children();
    return Optional.ofNullable(
        switch (builtin) {
          case AND -> flatten(call, Literal.TRUE);
          case OR -> flatten(call, Literal.FALSE);
          case NOT -> args.get(0) instanceof Call not && not.is(Builtin.NOT) ? not.arg(0) : null;
          case IN -> args.size() == 2 ? Calls.equal(args.get(0), args.get(1)) : null;
          case COALESCE -> args.size() == 1 ? args.get(0) : null;
          default -> null;
        });
  }

  private static Expr flatten(Call call, Literal neutral) {
    List<Expr> terms = new ArrayList<>();
    for (Expr term : call.children()) {
      if (term instanceof Call inner && inner.operator().equals(call.operator())) {
        terms.addAll(inner.children());
      } else if (!term.equals(neutral)) {
        terms.add(term);
      }
    }
    if (terms.isEmpty()) {
      return neutral;
    }
    return terms.size() == 1 ? terms.get(0) : call.withChildren(terms);
  }
}
