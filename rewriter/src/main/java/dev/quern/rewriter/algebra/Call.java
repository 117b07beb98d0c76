package dev.quern.rewriter.algebra;

import static java.util.stream.Collectors.joining;

import dev.quern.model.error.Interruption;
import dev.quern.model.table.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A scalar operator applied to arguments that already have the types it takes. */
public final class Call implements Expr {
  /** Keeps a planned expression small enough for the stacks of the threads that write history. */
  private static final int MAX_DEPTH = 400;

  private final Operator operator;
  private final List<Expr> args;
  private final DataType type;
  private final int hash;
  private final int size;
  private final int depth;

  public Call(Operator operator, List<Expr> args, DataType type) {
    // Every step of planning and routing builds calls, so a cancellation is noticed here.
    Interruption.check();
    this.operator = operator;
    this.args = List.copyOf(args);
    this.type = type;
    this.hash = Objects.hash(operator, this.args, type);
    this.size = 1 + args.stream().mapToInt(Call::sizeOf).sum();
    this.depth = 1 + deepest(args);
    if (depth > MAX_DEPTH) {
      throw QueryErrors.limitExceeded(
          "An expression nests too deeply: more than %d operators are within each other"
              .formatted(MAX_DEPTH));
    }
    if (size > ExpansionLimit.MAX_TERMS) {
      throw QueryErrors.limitExceeded(
          "An expression expands to more than " + ExpansionLimit.MAX_TERMS + " terms");
    }
  }

  private static int deepest(List<Expr> exprs) {
    int deepest = 0;
    for (Expr expr : exprs) {
      deepest =
          Math.max(deepest, expr instanceof Call call ? call.depth : deepest(expr.children()));
    }
    return deepest;
  }

  private static int sizeOf(Expr expr) {
    return expr instanceof Call call
        ? call.size
        : 1 + expr.children().stream().mapToInt(Call::sizeOf).sum();
  }

  public Operator operator() {
    return operator;
  }

  public boolean is(Builtin builtin) {
    return operator.equals(builtin);
  }

  /** Returns the name of the portable function that it calls, or "" for any other operator. */
  public String functionName() {
    return operator instanceof Operator.Portable function ? function.name() : "";
  }

  public Expr arg(int index) {
    return args.get(index);
  }

  @Override
  public DataType type() {
    return type;
  }

  @Override
  public List<Expr> children() {
    return args;
  }

  @Override
  public Call withChildren(List<Expr> children) {
    return new Call(operator, children, type);
  }

  public Call withArg(int index, Expr arg) {
    List<Expr> changed = new ArrayList<>(args);
    changed.set(index, arg);
    return withChildren(changed);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Call call
        && hash == call.hash
        && operator.equals(call.operator)
        && type.equals(call.type)
        && args.equals(call.args);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return operator + args.stream().map(Expr::toString).collect(joining(", ", "(", ")"));
  }
}
