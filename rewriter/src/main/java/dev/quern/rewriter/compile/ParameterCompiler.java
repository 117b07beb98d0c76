package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;
import static java.util.Objects.requireNonNull;

import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.model.view.ParameterDefinition;
import dev.quern.model.view.Snippet;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.syntax.Form;
import dev.quern.rewriter.syntax.FormOperator;
import dev.quern.rewriter.syntax.ParameterizedSql;
import dev.quern.rewriter.syntax.ParsedSql;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewParameter;
import dev.quern.sql.Language;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;

/** Compiles a view's parameters, and adds those of the views that it is built on. */
final class ParameterCompiler {
  private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

  /** A default of this form is SQL, and any other that is meant as text is that text. */
  private static final Pattern TEXT_IN_SQL =
      Pattern.compile(
          "(?is)NULL|['\"].*|\\w+\\s*'.*|\\w*\\(.*|(current_(date|timestamp|user)|localtimestamp)\\b.*");

  private final SqlEnvironment environment;
  private final FaultCollector faults;
  private final Map<String, ViewParameter> parameters = new LinkedHashMap<>();

  /** The names in scope. One that has a fault stays, so that its uses are not blamed too. */
  private final Map<String, Expr> uses = new HashMap<>();

  ParameterCompiler(
      List<ParameterDefinition> own, SqlEnvironment environment, FaultCollector faults) {
    this.environment = environment;
    this.faults = faults;
    own.forEach(each -> uses.put(each.name().text().toLowerCase(Locale.ROOT), Literal.NULL));
    own.forEach(this::declare);
  }

  List<ViewParameter> all() {
    return List.copyOf(parameters.values());
  }

  /** Returns the environment in which the parameters so far can be read. */
  SqlEnvironment environment() {
    return environment.withParameters(Map.copyOf(uses));
  }

  /**
   * Adds those of a base. One name is one parameter, and the view's own entry decides its default.
   */
  void inherit(MetricView base, Snippet at) {
    for (ViewParameter theirs : base.parameters()) {
      ViewParameter known = parameters.get(theirs.name());
      List<String> views = MoreLists.concat(List.of(base.name()), theirs.inheritedFrom());
      if (known == null) {
        add(inherited(theirs, views));
      } else if (!known.type().equals(theirs.type()) || known.bits() != theirs.bits()) {
        faults.add(
            known.inheritedFrom().isEmpty() ? known.definition().dataType() : at,
            "Parameter '%s' is %s in view '%s', so it cannot also be %s"
                .formatted(
                    theirs.name(),
                    theirs.definition().dataType().text(),
                    base.name(),
                    known.definition().dataType().text()));
      } else if (!known.inheritedFrom().isEmpty()) {
        if (known.defaultValue() != null
            && theirs.defaultValue() != null
            && !known.defaultValue().equals(theirs.defaultValue())) {
          faults.add(
              at,
              "Parameter '%s' has other defaults in views '%s' and '%s'; list it under this view's parameters to choose one"
                  .formatted(theirs.name(), known.inheritedFrom().get(0), base.name()));
        }
        add(
            inherited(
                theirs.defaultValue() == null ? theirs : known,
                MoreLists.concat(known.inheritedFrom(), views)));
      }
    }
  }

  private static ViewParameter inherited(ViewParameter parameter, List<String> views) {
    return new ViewParameter(
        parameter.definition(),
        parameter.type(),
        parameter.bits(),
        parameter.defaultValue(),
        views);
  }

  private void add(ViewParameter parameter) {
    parameters.put(parameter.name(), parameter);
    uses.put(parameter.name(), parameter.use());
  }

  private void declare(ParameterDefinition definition) {
    if (!NAME.matcher(definition.name().text()).matches()) {
      faults.add(
          definition.name(),
          "The name of a parameter takes letters, digits and underscores, and starts with no digit");
    }
    faults
        .attempt(definition.dataType(), () -> typed(definition))
        .map(this::withDefault)
        .ifPresent(this::add);
  }

  private static ViewParameter typed(ParameterDefinition definition) {
    String name = definition.dataType().text();
    try {
      var sql = new ParameterizedSql("CAST(NULL AS " + name + ")", Language.DEFINITION, List.of());
      if (ParsedSql.expression(sql).tree() instanceof SqlCall call
          && FormOperator.formOf(call.getOperator()).orElse(null) instanceof Form.Cast cast) {
        return new ViewParameter(
            definition, requireNonNull(cast.type()), cast.bits(), null, List.of());
      }
    } catch (QuernException noType) {
      // Its message would speak of a cast that nobody wrote.
    }
    throw invalidDefinition(
        "'%s' is not a type for a parameter; write for example string, int, double, decimal(10,2), boolean, date or timestamp"
            .formatted(name));
  }

  private ViewParameter withDefault(ViewParameter parameter) {
    Snippet written = parameter.definition().defaultValue();
    Expr value =
        written == null
            ? null
            : faults.attempt(written, () -> defaultOf(parameter, written.text())).orElse(null);
    return new ViewParameter(
        parameter.definition(), parameter.type(), parameter.bits(), value, List.of());
  }

  private Expr defaultOf(ViewParameter parameter, String text) {
    DataType type = parameter.type();
    if (uses.containsKey(text.toLowerCase(Locale.ROOT))) {
      throw invalidDefinition(
          "A default cannot read a parameter; for the text, write \"'" + text + "'\"");
    }
    boolean isSql =
        type.isNumber() || type.is(DataType.Kind.BOOLEAN) || TEXT_IN_SQL.matcher(text).matches();
    Expr value =
        isSql
            ? new DefinitionExpression(text, name -> false, environment).constant()
            : Literal.untyped(text);
    if (value.isRandom() || value.readsViewer()) {
      throw invalidDefinition("A default must be the same for everyone who asks");
    }
    // Some time of day shows a default that only fits its type at midnight.
    Expr checked =
        parameter.valueOf(Calls.at(Instant.EPOCH.plusSeconds(1), value), environment.zone());
    return value.readsClock() ? value : checked;
  }
}
