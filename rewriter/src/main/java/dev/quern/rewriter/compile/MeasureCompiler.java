package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;

import dev.quern.model.error.Suggestions;
import dev.quern.model.view.MeasureDefinition;
import dev.quern.model.view.Snippet;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.algebra.WindowMeasure;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.syntax.Wildcard;
import dev.quern.rewriter.view.Measure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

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
    FrameCompiler compiler = new FrameCompiler(names, environment, faults);
    List<WindowMeasure.Frame> frames =
        definition.window().stream().flatMap(entry -> compiler.compile(entry).stream()).toList();
    faults
        .attempt(definition.expr(), () -> compile(name, definition, frames))
        .ifPresentOrElse(measure -> names.add(measure, name), () -> names.addBroken(name));
  }

  /** Expands a wildcard to the measures of the base view. A table has none. */
  private List<Measure> expand(MeasureDefinition definition) {
    if (!definition.window().isEmpty()) {
      throw invalidDefinition("A wildcard stands for several measures, so it takes no window");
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

  private Measure compile(
      Snippet name, MeasureDefinition definition, List<WindowMeasure.Frame> frames) {
    if (Wildcard.parse(definition.expr().text()).isPresent()) {
      throw invalidDefinition("A wildcard stands for several measures, so it takes no name");
    }
    DefinitionExpression expression = names.parse(definition.expr());
    Expr formula = expression.formula(names);
    String outer =
        names
            .measureWith(formula)
            .map(Measure::outerAggregate)
            .or(expression::outerAggregate)
            .orElse(null);
    Expr windowed = frames.isEmpty() ? formula : within(frames, formula);
    branches.checkAggregates(windowed);
    return new Measure(
        name.text(),
        windowed,
        outer,
        definition.description(),
        names.roles().required().unlessStated(definition.roles()));
  }

  /** Applies frames to a formula, pushing them into any window measures that it holds. */
  private static Expr within(List<WindowMeasure.Frame> frames, Expr formula) {
    if (formula instanceof WindowMeasure inner) {
      return new WindowMeasure(
          inner.formula(), combine(frames, inner.frames()), inner.conditions());
    }
    if (!formula.contains(WindowMeasure.class)) {
      return new WindowMeasure(formula, frames, List.of());
    }
    return formula.mapChildren(
        child -> child.contains(Aggregate.class) ? within(frames, child) : child);
  }

  /** Adds frames on other dimensions. An offset on the same order shifts the inner frames. */
  private static List<WindowMeasure.Frame> combine(
      List<WindowMeasure.Frame> outer, List<WindowMeasure.Frame> inner) {
    List<WindowMeasure.Frame> combined = new ArrayList<>(inner);
    for (WindowMeasure.Frame around : outer) {
      Predicate<WindowMeasure.Frame> related =
          frame ->
              !Collections.disjoint(
                  frame.order().find(SourceColumn.class), around.order().find(SourceColumn.class));
      List<WindowMeasure.Frame> same = inner.stream().filter(related).toList();
      if (same.isEmpty()) {
        combined.add(around);
      } else if (around.range() == WindowMeasure.Range.CURRENT
          && same.size() == 1
          && same.get(0).order().equals(around.order())
          && same.get(0).atFirst() == around.atFirst()) {
        combined.replaceAll(
            frame -> related.test(frame) ? frame.shiftedBy(around.offsets()) : frame);
      } else {
        throw invalidDefinition(
            "This window cannot be laid over a window measure that is ordered by the same column; write all the entries, with their offsets, on the plain measure");
      }
    }
    return combined;
  }
}
