package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Window;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.function.Casts;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.syntax.Binder;
import dev.quern.rewriter.syntax.Form;
import dev.quern.rewriter.syntax.FormOperator;
import dev.quern.rewriter.syntax.ParameterizedSql;
import dev.quern.rewriter.syntax.ParsedSql;
import dev.quern.sql.Language;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** One expression of a definition, parsed and ready to be typed. */
final class DefinitionExpression {
  private final ParsedSql parsed;
  private final Binder binder;

  /** Resolves the names in a measure. */
  interface Names {
    /** Resolves a name inside an aggregate. */
    Expr rowValue(List<String> names);

    /** Resolves a name outside any aggregate. */
    Expr measure(List<String> names);
  }

  /** Settles which rows an aggregate call ranges over. */
  interface Grain {
    /** Takes the call as a formula over aggregates, and the arguments that it was given. */
    Expr apply(Expr formula, List<Expr> arguments);
  }

  DefinitionExpression(String text, Predicate<String> isName, SqlEnvironment environment) {
    ParameterizedSql tokens = new ParameterizedSql(text, Language.DEFINITION, List.of());
    this.parsed = ParsedSql.expression(tokens, environment.parameters().keySet());
    this.binder = new Binder(parsed.constants().in(tokens), environment);
    parsed.rejectUnclearNames(isName);
  }

  /** Returns the column's name, if the expression is just a column. */
  Optional<String> columnName() {
    return parsed.tree() instanceof SqlIdentifier column
        ? Optional.of(column.names.get(column.names.size() - 1))
        : Optional.empty();
  }

  /** Returns the aggregate that the expression is a call of, if any. */
  Optional<String> outerAggregate() {
    return parsed.tree() instanceof SqlCall call
            && form(call) instanceof Form.Aggregation aggregation
        ? Optional.of(aggregation.name())
        : Optional.empty();
  }

  boolean hasWindow() {
    return hasWindow(parsed.tree());
  }

  private static boolean hasWindow(SqlNode node) {
    return node instanceof SqlCall call
        && (form(call) instanceof Form.Over
            || call.getOperandList().stream().anyMatch(DefinitionExpression::hasWindow));
  }

  Expr rowValue(Function<List<String>, Expr> columns) {
    Expr value = Casts.toColumn(bind(parsed.tree(), columns));
    if (value.contains(Aggregate.class)) {
      throw invalidDefinition("Only a measure can hold an aggregate");
    }
    return value;
  }

  /** Types an expression that reads no row. */
  Expr constant() {
    Expr value =
        bind(
            parsed.tree(),
            name -> {
              throw invalidDefinition(
                  "A constant cannot read '"
                      + String.join(".", name)
                      + "'; put text in single quotes");
            });
    if (value.contains(Aggregate.class) || value.contains(Window.class)) {
      throw invalidDefinition("A constant cannot hold an aggregate or a window function");
    }
    return value;
  }

  Expr condition(Function<List<String>, Expr> columns) {
    return Casts.toCondition(withoutWindow(rowValue(columns)), binder.environment());
  }

  /**
   * Types a measure. Each aggregate that it holds itself, and not through another measure, passes
   * through {@code own}.
   */
  Expr formula(Names scope, Grain own) {
    return withoutWindow(Casts.toColumn(formula(parsed.tree(), scope, own)));
  }

  private Expr formula(SqlNode node, Names scope, Grain own) {
    return Binder.at(
        node.getParserPosition(),
        () -> {
          if (node instanceof SqlIdentifier name) {
            return scope.measure(name.names);
          }
          SqlCall call = (SqlCall) node;
          if (form(call) instanceof Form.Over) {
            return bind(call, scope::rowValue);
          }
          if (!(form(call) instanceof Form.Aggregation aggregation)) {
            return binder.bind(form(call), operands(call, scope, own));
          }
          return AggregateFunctions.MEASURE.contains(aggregation.name())
              ? measureCall(call, aggregation, scope)
              : aggregate(call, aggregation, scope, own);
        });
  }

  private Expr aggregate(SqlCall call, Form.Aggregation form, Names scope, Grain own) {
    List<Expr> operands =
        call.getOperandList().stream().map(operand -> bind(operand, scope::rowValue)).toList();
    return own.apply(binder.bind(form, operands), Binder.arguments(form, operands));
  }

  /** Binds the operands. In {@code SUMM(amount)} it blames the function, not the bare column. */
  private List<Expr> operands(SqlCall call, Names scope, Grain own) {
    try {
      return call.getOperandList().stream().map(operand -> formula(operand, scope, own)).toList();
    } catch (QuernException ofOperand) {
      throw unknownFunction(call).orElse(ofOperand);
    }
  }

  private Optional<QuernException> unknownFunction(SqlCall call) {
    try {
      if (form(call) instanceof Form.Scalar function) {
        binder.bind(function, Collections.nCopies(call.operandCount(), Literal.NULL));
      }
      return Optional.empty();
    } catch (QuernException e) {
      return e.code() == ErrorCode.UNKNOWN_FUNCTION ? Optional.of(e) : Optional.empty();
    }
  }

  private Expr measureCall(SqlCall call, Form.Aggregation form, Names scope) {
    int expected = form.filtered() ? 2 : 1;
    if (call.operandCount() != expected
        || form.distinct()
        || !(call.operand(0) instanceof SqlIdentifier name)) {
      throw invalidDefinition("MEASURE() takes the name of an earlier measure");
    }
    List<Expr> conditions =
        form.filtered() ? List.of(bind(call.operand(1), scope::rowValue)) : List.of();
    return binder.filtered(scope.measure(name.names), form, conditions);
  }

  private Expr bind(SqlNode node, Function<List<String>, Expr> columns) {
    return Binder.at(
        node.getParserPosition(),
        () -> {
          if (node instanceof SqlIdentifier name) {
            return columns.apply(name.names);
          }
          SqlCall call = (SqlCall) node;
          Form form = form(call);
          if (form instanceof Form.Aggregation aggregation
              && AggregateFunctions.MEASURE.contains(aggregation.name())) {
            throw invalidDefinition("MEASURE() belongs in a measure, outside any aggregate");
          }
          return binder.bind(
              form, call.getOperandList().stream().map(operand -> bind(operand, columns)).toList());
        });
  }

  private static Form form(SqlCall call) {
    return FormOperator.formOf(call.getOperator())
        .orElseThrow(
            () ->
                invalidDefinition(
                    "An expression cannot hold a subquery or GROUPING(); use a join instead"));
  }

  private static Expr withoutWindow(Expr value) {
    if (value.contains(Window.class)) {
      throw invalidDefinition(
          "Only a dimension can hold a window function; a measure has the key window instead");
    }
    return value;
  }
}
