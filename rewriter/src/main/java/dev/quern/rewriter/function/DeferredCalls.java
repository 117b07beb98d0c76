package dev.quern.rewriter.function;

import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.QueryErrors;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Lets a parameter stand wherever a constant can. Some functions take only a constant, such as the
 * unit of {@code date_trunc}, and many read constant text in their own way. Such a call is typed
 * when its view is compiled, and bound when a query gives the values.
 */
public final class DeferredCalls {
  /** Values to try. The numbers differ widely, since a result's type may depend on them. */
  private static final List<String> TEXTS =
      List.of("day", "UTC", "1 day", "1", "2000-01-01", "yyyy-MM-dd", "$.a");

  private static final List<String> NUMBERS = List.of("1", "0", "-1", "6", "18");

  private DeferredCalls() {}

  /** Binds a call, or defers it. {@code what} must tell the binding from any other. */
  public static Expr bind(String what, List<Expr> operands, Function<List<Expr>, Expr> binding) {
    List<Expr> open = operands.stream().filter(DeferredCalls::isConstantToBe).toList();
    if (open.isEmpty()) {
      return binding.apply(operands);
    }
    DataType type;
    try {
      Expr bound = binding.apply(operands);
      if (bound.type().is(DataType.Kind.INTERVAL)
          || open.stream().noneMatch(each -> each.type().is(DataType.Kind.TEXT))) {
        return bound;
      }
      type = bound.type();
    } catch (QuernException needsConstant) {
      type = typeOnTrial(operands, binding).orElseThrow(() -> needsConstant);
    }
    return new Call(new Operator.Deferred(what, binding), operands, type);
  }

  /** Binds a deferred call, unless some of its parameters still have no value. */
  static Expr resume(Call call) {
    if (call.readsParameter()) {
      return call;
    }
    Expr bound = ((Operator.Deferred) call.operator()).binding().apply(call.children());
    if (!CommonTypes.common(bound.type(), call.type()).equals(Optional.of(call.type()))) {
      throw QueryErrors.invalidValue(
          "With these values an expression would be %s, where the view has %s"
              .formatted(bound.type(), call.type()));
    }
    return Calls.cast(bound, call.type());
  }

  private static boolean isConstantToBe(Expr operand) {
    return operand.readsParameter()
        && !operand.anyMatch(part -> !(part instanceof Call || part instanceof Literal));
  }

  /** Returns a type that holds the call's result for all the trial values that it takes. */
  private static Optional<DataType> typeOnTrial(
      List<Expr> operands, Function<List<Expr>, Expr> binding) {
    List<Expr> results =
        IntStream.range(0, TEXTS.size())
            .mapToObj(round -> trial(operands, binding, round))
            .flatMap(Optional::stream)
            .toList();
    if (results.stream().anyMatch(Expr::readsViewer)
        && operands.stream().noneMatch(Expr::readsViewer)) {
      throw QueryErrors.invalidDefinition(
          "A parameter cannot name a role or an attribute, since whoever asks chooses its value");
    }
    return results.stream()
        .map(Expr::type)
        .reduce((one, other) -> CommonTypes.common(one, other).orElse(one));
  }

  private static Optional<Expr> trial(
      List<Expr> operands, Function<List<Expr>, Expr> binding, int round) {
    var folding = new ParameterFolding(use -> sample(use.type(), round), UnaryOperator.identity());
    try {
      return Optional.of(binding.apply(operands.stream().map(folding::fold).toList()));
    } catch (QuernException unfit) {
      return Optional.empty();
    }
  }

  private static Expr sample(DataType type, int round) {
    String text =
        switch (type.kind()) {
          case TEXT -> TEXTS.get(round);
          case BOOLEAN -> "true";
          case DATE, TIMESTAMP, TIMESTAMPTZ -> "2000-01-15";
          case INTERVAL -> round == 0 ? "1 day" : "1 hour";
          default -> NUMBERS.get(round % NUMBERS.size());
        };
    return Literals.parse(text, type, ZoneOffset.UTC);
  }
}
