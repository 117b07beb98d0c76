package dev.quern.rewriter.syntax;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.Position;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.ArrayText;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.algebra.SortKey;
import dev.quern.rewriter.algebra.Window;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.function.Casts;
import dev.quern.rewriter.function.DeferredCalls;
import dev.quern.rewriter.function.EngineFunctions;
import dev.quern.rewriter.function.EnumOrder;
import dev.quern.rewriter.function.NumberCasts;
import dev.quern.rewriter.function.PaddedText;
import dev.quern.rewriter.function.ScalarFunctions;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.function.TextOrigins;
import dev.quern.rewriter.function.TryCasts;
import dev.quern.rewriter.function.WindowFunctions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Gives the forms of one syntax tree their meaning, once their operands have one. */
public record Binder(List<Literal> constants, SqlEnvironment environment) {
  /**
   * A window's rows have an order, so over one these mean the first and last value, not any value.
   */
  private static final Map<String, String> OVER_A_WINDOW =
      Map.of("first", "first_value", "last", "last_value");

  public Expr bind(Form form, List<Expr> operands) {
    if (form instanceof Form.Parameter parameter) {
      return requireNonNull(environment.parameters().get(parameter.name()));
    }
    // What is computed over rows must stay visible, so it cannot wait for a parameter's value.
    return environment.parameters().isEmpty()
            || form instanceof Form.Aggregation
            || form instanceof Form.Over
        ? bindNow(form, operands)
        : DeferredCalls.bind(
            form + " in " + environment.zone(), operands, known -> bindNow(form, known));
  }

  private Expr bindNow(Form form, List<Expr> operands) {
    if (form instanceof Form.Constant constant) {
      return constant(constants.get(constant.index()));
    } else if (form instanceof Form.Scalar scalar) {
      if (scalar.name().equals(PredicateBuilder.ROW)) {
        throw QueryErrors.unsupported(
            "Several values in parentheses can only be compared with as many others");
      }
      return EngineFunctions.isQualified(scalar.name())
          ? EngineFunctions.call(scalar.name(), operands, environment)
          : ScalarFunctions.call(scalar.name(), operands, environment);
    } else if (form instanceof Form.TryCast attempt) {
      return tryCast(attempt.cast(), operands.get(0));
    } else if (form instanceof Form.Cast cast) {
      return cast(cast, operands.get(0));
    } else if (form instanceof Form.Json json) {
      return json.read().from(operands.get(0), environment);
    } else if (form instanceof Form.InArray inArray) {
      return inArray(inArray, operands.get(0), operands.get(1));
    } else if (form instanceof Form.Aggregation aggregation) {
      return aggregate(aggregation, operands);
    } else if (form instanceof Form.Over over) {
      return window(over, operands);
    } else if (form instanceof Form.DistinctOnRank
        && operands.get(0) instanceof Window place
        && place.partition().stream().anyMatch(Expr::isRandom)) {
      // The output column would be drawn again, and repeat.
      throw QueryErrors.unsupported("DISTINCT ON cannot take a random value");
    }
    return form instanceof Form.Condition
        ? Casts.toCondition(operands.get(0), environment)
        : operands.get(0);
  }

  /** Returns the arguments of an aggregate, without the condition of its FILTER. */
  public static List<Expr> arguments(Form.Aggregation form, List<Expr> operands) {
    return form.filtered() ? operands.subList(0, operands.size() - 1) : operands;
  }

  /** Returns the formula restricted by the aggregate's FILTER, if it has one. */
  public Expr filtered(Expr formula, Form.Aggregation form, List<Expr> operands) {
    if (!form.filtered()) {
      return formula;
    }
    Expr condition = operands.get(operands.size() - 1);
    if (condition.contains(Aggregate.class) || condition.contains(Window.class)) {
      throw QueryErrors.invalidQuery("FILTER cannot contain an aggregate or a window function");
    }
    return AggregateFunctions.filtered(formula, Casts.toCondition(condition, environment));
  }

  /** Places an error at the call that caused it. */
  public static <T> T at(SqlParserPos position, Supplier<T> binding) {
    try {
      return binding.get();
    } catch (QuernException e) {
      throw position.getLineNum() > 0
          ? e.at(new Position(position.getLineNum(), position.getColumnNum()))
          : e;
    }
  }

  /** A parameter of type interval comes as text, since an interval is no single value here. */
  private Expr constant(Literal value) {
    return value.type().is(DataType.Kind.INTERVAL) && value.value() instanceof String text
        ? Casts.explicit(Literal.untyped(text), DataType.INTERVAL, environment)
        : value;
  }

  private Expr cast(Form.Cast cast, Expr value) {
    DataType type = cast.type();
    if (type == null) {
      return NumberCasts.toUnsized(value, environment);
    }
    Expr converted = Casts.explicit(PaddedText.trimmed(value), type, environment);
    return NumberCasts.inBits(TextOrigins.cast(converted, type), cast.bits(), environment);
  }

  private Expr tryCast(Form.Cast cast, Expr value) {
    DataType type = cast.type();
    if (type == null) {
      return NumberCasts.tryUnsized(value, environment);
    }
    Expr converted = TryCasts.of(value, type, environment);
    return NumberCasts.tryInBits(TextOrigins.cast(converted, type), cast.bits(), environment);
  }

  private Expr inArray(Form.InArray form, Expr value, Expr array) {
    if (Literal.isNull(array)) {
      return Literal.nullOf(DataType.BOOLEAN);
    }
    if (!(array instanceof Literal constant && constant.value() instanceof String text)) {
      throw QueryErrors.typeMismatch("ANY and ALL take an array, not " + array.type());
    }
    Form.Cast cast = form.elements();
    List<Expr> operands = new ArrayList<>(List.of(value));
    for (String element : ArrayText.read(text)) {
      Expr choice = element == null ? Literal.NULL : Literal.untyped(element);
      operands.add(cast == null ? choice : cast(cast, choice));
    }
    return operands.size() == 1 ? Literal.FALSE : ScalarFunctions.call("IN", operands, environment);
  }

  private Expr aggregate(Form.Aggregation form, List<Expr> operands) {
    if (EngineFunctions.isQualified(form.name())) {
      throw QueryErrors.invalidQuery(
          form.name() + " must be a scalar function, without DISTINCT, FILTER or OVER");
    }
    if (WindowFunctions.named(form.name()).isPresent()) {
      throw QueryErrors.invalidQuery(form.name() + " needs an OVER clause");
    }
    Expr formula = AggregateFunctions.call(form.name(), arguments(form, operands), environment);
    if (form.distinct()) {
      formula = AggregateFunctions.distinct(formula);
    }
    return AggregateFunctions.canonical(filtered(formula, form, operands));
  }

  private Expr window(Form.Over over, List<Expr> operands) {
    Form.Aggregation function = over.function();
    if (operands.stream().anyMatch(operand -> operand.contains(Window.class))) {
      throw QueryErrors.invalidQuery("A window function cannot contain another");
    }
    if (function.distinct() || AggregateFunctions.MEASURE.contains(function.name())) {
      throw QueryErrors.unsupported(
          function.distinct()
              ? "DISTINCT is not supported over a window"
              : "MEASURE() takes no OVER; write SUM(MEASURE(m)) OVER (...)");
    }
    int orderStart = operands.size() - over.order().size();
    int partitionStart = orderStart - over.partitionKeys();
    List<Expr> own = operands.subList(0, partitionStart);
    List<Expr> partition =
        operands.subList(partitionStart, orderStart).stream().map(Casts::toColumn).toList();
    List<SortKey> order = new ArrayList<>();
    for (Expr key : operands.subList(orderStart, operands.size())) {
      order.add(new SortKey(EnumOrder.key(Casts.toColumn(key)), over.order().get(order.size())));
    }
    Optional<AggregateFunction> ranking =
        WindowFunctions.named(OVER_A_WINDOW.getOrDefault(function.name(), function.name()));
    if (ranking.isPresent() && function.filtered()) {
      throw QueryErrors.invalidQuery(function.name() + " takes no FILTER");
    }
    Expr formula =
        ranking.isPresent()
            ? WindowFunctions.call(ranking.get(), own, environment)
            : aggregate(function, own);
    return AggregateFunctions.mapAggregates(
        formula, part -> WindowFunctions.over(part, partition, order, over.frame()));
  }
}
