package dev.quern.rewriter.algebra;

import dev.quern.model.table.DataType;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A typed expression. Equal expressions compute the same value, which is how rollups match. */
public sealed interface Expr
    permits Literal,
        Field,
        SourceColumn,
        MeasureRef,
        Call,
        Aggregate,
        Window,
        WindowMeasure,
        ScopedMeasure,
        PartitionMeasure,
        Subquery {
  DataType type();

  default List<Expr> children() {
    return List.of();
  }

  /** Returns this expression over other children of the same types. */
  default Expr withChildren(List<Expr> children) {
    return this;
  }

  /** Replaces the outermost parts for which {@code replacement} does not return null. */
  default Expr replace(Function<Expr, @Nullable Expr> replacement) {
    Expr replaced = replacement.apply(this);
    return replaced != null ? replaced : mapChildren(child -> child.replace(replacement));
  }

  default Expr mapChildren(UnaryOperator<Expr> mapping) {
    List<Expr> children = children();
    return children.isEmpty() ? this : withChildren(children.stream().map(mapping).toList());
  }

  default boolean anyMatch(Predicate<Expr> test) {
    if (test.test(this)) {
      return true;
    }
    for (Expr child : children()) {
      if (child.anyMatch(test)) {
        return true;
      }
    }
    return false;
  }

  /** Returns this expression and all those within it, outermost first. */
  default Stream<Expr> parts() {
    return Stream.concat(Stream.of(this), children().stream().flatMap(Expr::parts));
  }

  default boolean contains(Class<? extends Expr> kind) {
    return anyMatch(kind::isInstance);
  }

  /** Returns the outermost parts of a kind, in order and each once. */
  default <T extends Expr> Set<T> find(Class<T> kind) {
    return findIn(List.of(this), kind);
  }

  static <T extends Expr> Set<T> findIn(Collection<? extends Expr> exprs, Class<T> kind) {
    Set<T> found = new LinkedHashSet<>();
    exprs.forEach(expr -> collect(expr, kind, found));
    return found;
  }

  private static <T extends Expr> void collect(Expr expr, Class<T> kind, Set<T> found) {
    if (kind.isInstance(expr)) {
      found.add(kind.cast(expr));
    } else {
      expr.children().forEach(child -> collect(child, kind, found));
    }
  }

  /** Returns whether two evaluations within one statement may differ. */
  default boolean isRandom() {
    return calls(Operator::isRandom);
  }

  default boolean readsNoJoin() {
    return !anyMatch(part -> part instanceof SourceColumn column && !column.path().isEmpty());
  }

  default boolean readsClock() {
    return calls(Builtin.NOW::equals);
  }

  default boolean readsViewer() {
    return calls(Operator.OfViewer.class::isInstance);
  }

  default boolean readsParameter() {
    return anyMatch(
        part ->
            part instanceof WindowMeasure window
                ? window.frames().stream().anyMatch(WindowMeasure.Frame::hasParameterForDistance)
                : part instanceof Call call && call.operator() instanceof Operator.Parameter);
  }

  /** Returns whether it needs a value that has no clear meaning. */
  default boolean isRefused() {
    return Operator.Refusal.first(List.of(this)).isPresent();
  }

  private boolean calls(Predicate<Operator> test) {
    return anyMatch(part -> part instanceof Call call && test.test(call.operator()));
  }

  /** Returns the roles that it tests the viewer for. */
  default Stream<String> rolesTested() {
    return parts()
        .flatMap(
            part ->
                part instanceof Call call
                        && call.operator() instanceof Operator.OfViewer question
                        && question.fact() == Operator.OfViewer.Fact.MEMBERSHIP
                    ? Stream.of(question.key())
                    : Stream.empty());
  }

  /**
   * Returns whether the value depends on the row alone, not on chance, time, the viewer or a
   * parameter.
   */
  default boolean isStable() {
    return !anyMatch(
        part ->
            part instanceof Subquery
                || (part instanceof Call call
                    && (call.operator().isRandom()
                        || call.is(Builtin.NOW)
                        || call.operator() instanceof Operator.OfViewer
                        || call.operator() instanceof Operator.Parameter
                        || call.operator() instanceof Operator.Refusal)));
  }
}
