package dev.quern.rewriter.plan;

import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.syntax.Argument;
import dev.quern.rewriter.syntax.Binder;
import dev.quern.rewriter.syntax.Form;
import dev.quern.rewriter.syntax.FormOperator;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewParameter;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Finds the value of each parameter of a view in FROM: its argument, else its setting, else its
 * default.
 */
final class ViewArguments {
  private final Binder binder;
  private final ParameterSettings settings;
  private final UnaryOperator<Expr> atNow;
  private final Map<String, Literal> used = new TreeMap<>();

  ViewArguments(Binder binder, ParameterSettings settings, UnaryOperator<Expr> atNow) {
    this.binder = binder;
    this.settings = settings;
    this.atNow = atNow;
  }

  ParameterSettings settingsUsed() {
    return new ParameterSettings(Collections.unmodifiableMap(used));
  }

  Map<Operator.Parameter, Expr> valuesFor(MetricView view, List<Argument> arguments) {
    Map<ViewParameter, Expr> given = match(view, arguments);
    Map<Operator.Parameter, Expr> values = new LinkedHashMap<>();
    for (ViewParameter parameter : view.parameters()) {
      Expr value =
          Optional.ofNullable(given.get(parameter))
              .or(
                  () ->
                      settings
                          .nameFor(view, parameter)
                          .map(name -> used.computeIfAbsent(name, settings.values()::get)))
              .or(() -> Optional.ofNullable(parameter.defaultValue()).map(atNow))
              .orElseThrow(() -> missing(view, parameter));
      // A time without a zone is one on the view's clock, as its columns are.
      ZoneId zone =
          parameter.type().is(DataType.Kind.TIMESTAMP) ? view.zone() : binder.environment().zone();
      values.put(parameter.operator(), parameter.valueOf(value, zone));
    }
    return values;
  }

  /**
   * Returns the arguments by their parameters. A placeholder that has no value yet takes the
   * parameter's type.
   */
  Map<ViewParameter, Expr> match(MetricView view, List<Argument> arguments) {
    Map<ViewParameter, Expr> given = new HashMap<>();
    for (int i = 0; i < arguments.size(); i++) {
      Argument argument = arguments.get(i);
      if (argument.name() == null && i > 0 && arguments.get(i - 1).name() != null) {
        throw QueryErrors.invalidQuery(
            "An argument without a name cannot follow '"
                + arguments.get(i - 1).name()
                + " => ...'");
      }
      int position = i;
      SqlParserPos at = argument.value().getParserPosition();
      ViewParameter parameter = Binder.at(at, () -> parameter(view, argument.name(), position));
      Expr value =
          UnboundParameter.resolve(constant(argument.value(), parameter), parameter.type());
      if (given.put(parameter, value) != null) {
        throw QueryErrors.invalidQuery("Parameter '" + parameter.name() + "' is given twice");
      }
    }
    return given;
  }

  private static ViewParameter parameter(MetricView view, @Nullable String name, int position) {
    List<String> known = view.parameters().stream().map(ViewParameter::name).toList();
    String all = known.isEmpty() ? "it has none" : "it has " + String.join(", ", known);
    if (name != null) {
      return view.parameter(name)
          .orElseThrow(
              () ->
                  QueryErrors.invalidQuery(
                      "View '%s' has no parameter '%s'; %s".formatted(view.name(), name, all)));
    }
    if (position >= known.size()) {
      throw QueryErrors.invalidQuery(
          "View '%s' is given more arguments than it has parameters; %s"
              .formatted(view.name(), all));
    }
    return view.parameters().get(position);
  }

  private Expr constant(SqlNode node, ViewParameter parameter) {
    return Binder.at(
        node.getParserPosition(),
        () -> {
          Form form =
              node instanceof SqlCall call
                  ? FormOperator.formOf(call.getOperator()).orElse(null)
                  : null;
          if (form != null && !(form instanceof Form.Aggregation || form instanceof Form.Over)) {
            List<Expr> operands =
                ((SqlCall) node)
                    .getOperandList().stream().map(each -> constant(each, parameter)).toList();
            Expr value = UnboundParameter.bind(form, operands, binder);
            if (!value.isRandom()) {
              return value;
            }
          }
          throw QueryErrors.invalidQuery(
              "Parameter '%s' takes a constant, with no column, subquery, aggregate or random value"
                  .formatted(parameter.name()));
        });
  }

  private static QuernException missing(MetricView view, ViewParameter parameter) {
    return QueryErrors.invalidQuery(
        "Parameter '%2$s' of view '%1$s' has no default; write FROM %1$s(%2$s => ...), or set %3$s"
            .formatted(
                view.name(), parameter.name(), ParameterSettings.name(view.name(), parameter)));
  }
}
