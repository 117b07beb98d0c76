package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;

import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.PartitionMeasure;
import dev.quern.rewriter.algebra.ScopedMeasure;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.algebra.Terms;
import dev.quern.rewriter.algebra.WindowMeasure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** Lays a window's frames over a formula, which may hold windows, shifts and several parts. */
record WindowOverlay(PartBinder parts) {
  /**
   * Terms of several scopes have different rows, and the window must be at one position for all.
   */
  Expr apply(List<WindowMeasure.Frame> frames, Expr formula) {
    if (formula instanceof ScopedMeasure scoped
        && scoped.scope().equals(new ScopedMeasure.Aligned(true))) {
      return scoped.with(within(frames, scoped.term()));
    }
    Expr bare =
        Terms.map(formula, term -> Terms.isAligned(term) ? ((ScopedMeasure) term).term() : term);
    if (!Terms.haveSeveralScopes(bare)) {
      return within(frames, bare);
    }
    if (bare.contains(WindowMeasure.class)) {
      throw invalidDefinition(
          "A window cannot be laid over a formula that holds windows of several views or shifts; write all the entries on the plain formula");
    }
    return new ScopedMeasure(new ScopedMeasure.Aligned(true), within(frames, bare));
  }

  /**
   * Applies frames to a formula, pushing them into any window measures and scopes that it holds.
   */
  private Expr within(List<WindowMeasure.Frame> frames, Expr formula) {
    if (formula instanceof WindowMeasure inner) {
      return new WindowMeasure(
          inner.formula(), combine(frames, inner.frames()), inner.conditions());
    }
    if (formula instanceof PartitionMeasure) {
      throw invalidDefinition("A window cannot be laid over a measure that has a partition");
    }
    if (formula instanceof ScopedMeasure scoped) {
      List<WindowMeasure.Frame> own =
          parts
              .homeOf(scoped)
              .map(
                  part ->
                      frames.stream()
                          .map(frame -> frame.withOrder(parts.bind(frame.order(), part)))
                          .toList())
              .orElse(frames);
      return scoped.with(within(own, scoped.term()));
    }
    if (!formula.contains(WindowMeasure.class) && !Terms.anyApart(formula)) {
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
        combined.replaceAll(frame -> related.test(frame) ? frame.within(around) : frame);
      } else {
        throw invalidDefinition(
            "This window cannot be laid over a window measure that is ordered by the same column; write all the entries, with their offsets, on the plain measure");
      }
    }
    return combined;
  }
}
