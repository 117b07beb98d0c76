package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.util.ArrayList;
import java.util.List;

/** Removes the branches of a call that its constant operands rule out. */
final class BranchPruning {
  private static final Literal UNKNOWN = Literal.nullOf(DataType.BOOLEAN);

  private BranchPruning() {}

  static Expr of(Expr expr) {
    if (!(expr instanceof Call call && call.operator() instanceof Builtin builtin)) {
      return expr;
    }
    List<Expr> args = call.children();
    return switch (builtin) {
      case AND -> args.contains(Literal.FALSE) ? Literal.FALSE : call;
      case OR -> args.contains(Literal.TRUE) ? Literal.TRUE : call;
      case NOT -> args.get(0) instanceof Literal value ? negation(value) : call;
      case IS_NULL ->
          args.get(0) instanceof Literal value ? Literal.of(value.value() == null) : call;
      case EQUAL, NOT_EQUAL, IN -> equality(call);
      case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
          args.stream().anyMatch(Literal::isNull) ? UNKNOWN : call;
      case COALESCE -> coalesce(call);
      case CASE -> choice(call);
      default -> call;
    };
  }

  private static Expr negation(Literal value) {
    return value.value() instanceof Boolean holds ? Literal.of(!holds) : UNKNOWN;
  }

  private static Expr equality(Call call) {
    List<Expr> others = call.children().subList(1, call.children().size());
    if (Literal.isNull(call.arg(0)) || others.stream().allMatch(Literal::isNull)) {
      return UNKNOWN;
    }
    // Only text and booleans compare as they do in Java.
    List<Object> values =
        call.children().stream()
            .flatMap(arg -> Literal.valueOf(arg, Object.class).stream())
            .filter(value -> value instanceof String || value instanceof Boolean)
            .toList();
    if (values.size() < call.children().size()) {
      return call;
    }
    boolean isFound = values.subList(1, values.size()).contains(values.get(0));
    return Literal.of(isFound != call.is(Builtin.NOT_EQUAL));
  }

  private static Expr coalesce(Call call) {
    List<Expr> values = call.children().stream().filter(value -> !Literal.isNull(value)).toList();
    if (values.isEmpty()) {
      return Literal.nullOf(call.type());
    }
    return values.get(0) instanceof Literal first
        ? first
        : Calls.of(Builtin.COALESCE, call.type(), values);
  }

  private static Expr choice(Call call) {
    List<Expr> kept = new ArrayList<>();
    int next = 0;
    for (; next + 1 < call.children().size() && !call.arg(next).equals(Literal.TRUE); next += 2) {
      if (!(call.arg(next) instanceof Literal)) {
        kept.addAll(List.of(call.arg(next), call.arg(next + 1)));
      }
    }
    kept.add(call.arg(Math.min(next + 1, call.children().size() - 1)));
    return kept.size() == 1 ? kept.get(0) : call.withChildren(kept);
  }
}
