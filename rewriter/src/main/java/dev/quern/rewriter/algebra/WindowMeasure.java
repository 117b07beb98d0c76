package dev.quern.rewriter.algebra;

import dev.quern.model.table.DataType;
import java.time.ZoneId;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A window measure: a formula over the rows in frames around each output row's order values.
 *
 * @param conditions from FILTER; they act as the query's own filters would
 */
public record WindowMeasure(Expr formula, List<Frame> frames, List<Expr> conditions)
    implements Expr {
  /**
   * One entry of a measure's window.
   *
   * @param length an interval or a number; used by trailing and leading ranges
   * @param offsets intervals or numbers that shift the order value
   */
  public record Frame(
      Expr order, Anchor anchor, Range range, Expr length, List<Expr> offsets, ZoneId zone) {

    public Frame withOrder(Expr other) {
      return new Frame(other, anchor, range, length, offsets, zone);
    }

    /** Returns this frame, moved by the offsets of a {@code current} frame around it. */
    public Frame within(Frame outer) {
      Anchor stricter = outer.anchor == Anchor.ONLY ? Anchor.ONLY : anchor;
      return new Frame(
          order, stricter, range, length, MoreLists.concat(outer.offsets, offsets), zone);
    }

    /** Returns this frame with its length and offsets rewritten. */
    public Frame mapDistances(UnaryOperator<Expr> mapping) {
      return new Frame(
          order,
          anchor,
          range,
          mapping.apply(length),
          offsets.stream().map(mapping).toList(),
          zone);
    }

    boolean hasParameterForDistance() {
      return length.readsParameter() || offsets.stream().anyMatch(Expr::readsParameter);
    }

    public boolean atFirst() {
      return anchor == Anchor.FIRST;
    }
  }

  /** Which of an output row's order values a frame is placed around. */
  public enum Anchor {
    FIRST,
    LAST,
    /** The row must have just one. */
    ONLY
  }

  /** Which order values around t are in a frame of length n. */
  public enum Range {
    CURRENT,
    CUMULATIVE,
    ALL,
    /** The range [t - n, t). */
    TRAILING,
    /** The range (t - n, t]. */
    TRAILING_INCLUSIVE,
    /** The range (t, t + n]. */
    LEADING,
    /** The range [t, t + n). */
    LEADING_INCLUSIVE
  }

  public List<Expr> orders() {
    return frames.stream().map(Frame::order).toList();
  }

  public WindowMeasure where(List<Expr> further) {
    return new WindowMeasure(formula, frames, MoreLists.concat(conditions, further));
  }

  @Override
  public DataType type() {
    return formula.type();
  }

  @Override
  public List<Expr> children() {
    return MoreLists.concat(List.of(formula), orders(), conditions);
  }

  @Override
  public WindowMeasure withChildren(List<Expr> children) {
    return new WindowMeasure(
        children.get(0),
        IntStream.range(0, frames.size())
            .mapToObj(i -> frames.get(i).withOrder(children.get(i + 1)))
            .toList(),
        List.copyOf(children.subList(frames.size() + 1, children.size())));
  }
}
