package dev.quern.rewriter.algebra;

import dev.quern.model.table.DataType;
import java.util.List;

/** A {@linkplain Terms term} of a measure that is evaluated by a metric query of its own. */
public record ScopedMeasure(Scope scope, Expr term) implements Expr {
  /** How that query differs from the one that asks for the measure. */
  public sealed interface Scope {}

  /** It reads one part of a combined view. */
  public record Home(String view) implements Scope {}

  /**
   * It reads a time as if that lay elsewhere.
   *
   * @param by the distance as text, which names the shifted joins
   */
  public record Shift(Expr time, Expr moved, String by) implements Scope {}

  /**
   * It has a row for every period of a date.
   *
   * @param time the finest form of the date
   * @param calendars the paths of the joins that have one row for each day
   */
  public record Spine(Expr date, Expr time, List<List<String>> calendars) implements Scope {}

  /**
   * The term is a whole formula, whose own terms lie in several scopes and share the ends of their
   * spines.
   *
   * @param hasOneWindow whether one window was laid over them all, so that they share its position
   *     too
   */
  public record Aligned(boolean hasOneWindow) implements Scope {}

  public ScopedMeasure with(Expr other) {
    return new ScopedMeasure(scope, other);
  }

  @Override
  public DataType type() {
    return term.type();
  }

  @Override
  public List<Expr> children() {
    if (scope instanceof Shift shift) {
      return List.of(term, shift.time(), shift.moved());
    }
    return scope instanceof Spine spine ? List.of(term, spine.date(), spine.time()) : List.of(term);
  }

  @Override
  public ScopedMeasure withChildren(List<Expr> children) {
    Scope other = scope;
    if (scope instanceof Shift shift) {
      other = new Shift(children.get(1), children.get(2), shift.by());
    } else if (scope instanceof Spine spine) {
      other = new Spine(children.get(1), children.get(2), spine.calendars());
    }
    return new ScopedMeasure(other, children.get(0));
  }
}
