package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;

import dev.quern.model.access.RequiredRoles;
import dev.quern.model.error.Suggestions;
import dev.quern.model.view.MeasureDefinition;
import dev.quern.model.view.Snippet;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.PartitionMeasure;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.syntax.Wildcard;
import dev.quern.rewriter.view.Measure;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

record MeasureCompiler(
    ViewScope names, BranchRules branches, SqlEnvironment environment, FaultCollector faults) {
  void add(MeasureDefinition definition) {
    Snippet name = definition.name();
    if (name == null) {
      faults
          .attempt(definition.expr(), () -> expand(definition))
          .ifPresentOrElse(
              measures -> measures.forEach(measure -> names.add(measure, definition.expr())),
              () -> names.addBroken(null));
      return;
    }
    names.roles().reset();
    compile(name.text(), definition)
        .ifPresentOrElse(measure -> add(measure, name), () -> names.addBroken(name));
  }

  private void add(Measure measure, Snippet name) {
    names.add(measure, name);
    Operator.Refusal.firstIn(List.of(measure.formula()))
        .ifPresent(
            reason ->
                faults.warn(
                    name.location(), "Queries of '" + measure.name() + "' will fail. " + reason));
  }

  /** Expands a wildcard to the measures of the base view. A table has none. */
  private List<Measure> expand(MeasureDefinition definition) {
    if (!definition.modifiers().equals(MeasureDefinition.Modifiers.NONE)) {
      throw invalidDefinition(
          "A wildcard stands for several measures, so it takes no window, per, partition, shift, spine or fill");
    }
    List<String> except = Wildcard.parse(definition.expr().text()).orElseThrow().except();
    List<String> known = names.inherited().stream().map(Measure::name).toList();
    for (String excluded : except) {
      if (known.stream().noneMatch(excluded::equalsIgnoreCase)) {
        throw invalidDefinition(
            "The source has no measure named '%s'%s"
                .formatted(excluded, Suggestions.didYouMean(excluded, known)));
      }
    }
    return names.inherited().stream()
        .filter(measure -> except.stream().noneMatch(measure.name()::equalsIgnoreCase))
        .map(each -> each.requiring(each.requiredRoles().unlessStated(definition.roles())))
        .toList();
  }

  private Optional<Measure> compile(String name, MeasureDefinition definition) {
    Snippet per = definition.modifiers().per();
    Optional<AggregateGrain> grain =
        per == null
            ? Optional.of(new AggregateGrain(branches.dataset(), name, null))
            : faults.attempt(per, () -> new AggregateGrain(branches.dataset(), name, per.text()));
    Optional<Measure> plain =
        grain.flatMap(own -> faults.attempt(definition.expr(), () -> plain(name, definition, own)));
    return new ModifierCompiler(names, branches.dataset(), environment, faults)
        .apply(definition, plain.map(Measure::formula))
        .flatMap(
            formula -> faults.attempt(definition.expr(), () -> branches.checkAggregates(formula)))
        .map(
            formula ->
                new Measure(
                    name,
                    formula,
                    outerAggregate(formula, plain.orElseThrow()),
                    definition.description(),
                    names.roles().required().unlessStated(definition.roles())));
  }

  /** Compiles the measure without the keys that {@link ModifierCompiler} applies. */
  private Measure plain(String name, MeasureDefinition definition, AggregateGrain grain) {
    if (Wildcard.parse(definition.expr().text()).isPresent()) {
      throw invalidDefinition("A wildcard stands for several measures, so it takes no name");
    }
    DefinitionExpression expression = names.parse(definition.expr());
    Expr formula =
        expression.formula(
            names, (call, arguments) -> AggregateFunctions.mapAggregates(call, grain::apply));
    String outer =
        names
            .measureWith(formula)
            .map(Measure::outerAggregate)
            .or(expression::outerAggregate)
            .orElse(null);
    return new Measure(
        name, grain.finish(formula), outer, definition.description(), RequiredRoles.NONE);
  }

  private static @Nullable String outerAggregate(Expr formula, Measure plain) {
    return formula instanceof PartitionMeasure partition
        ? partition.outer()
        : plain.outerAggregate();
  }
}
