package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;

import com.google.common.primitives.Doubles;
import dev.quern.model.table.DataType;
import dev.quern.model.view.MeasureDefinition;
import dev.quern.model.view.Snippet;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.PartitionMeasure;
import dev.quern.rewriter.algebra.ScopedMeasure;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.algebra.Terms;
import dev.quern.rewriter.algebra.WindowMeasure;
import dev.quern.rewriter.derivation.Timeline;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.Casts;
import dev.quern.rewriter.function.ScalarFunctions;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.view.CombinedSource;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.MetricView;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Applies a measure's {@code window}, {@code partition}, {@code shift}, {@code spine} and {@code
 * fill} to its formula.
 */
record ModifierCompiler(
    ViewScope names, Dataset dataset, SqlEnvironment environment, FaultCollector faults) {
  /**
   * Returns empty if there is no formula, or a key has a fault. Each key's own faults are reported
   * either way.
   */
  Optional<Expr> apply(MeasureDefinition definition, Optional<Expr> plain) {
    MeasureDefinition.Modifiers keys = definition.modifiers();
    List<WindowMeasure.Frame> frames =
        keys.window().stream().flatMap(entry -> frames().compile(entry).stream()).toList();
    Optional<Expr> formula = plain;
    if (!frames.isEmpty()) {
      formula = step(formula, definition.expr(), value -> windowed(frames, value));
    }
    MeasureDefinition.Partition partition = keys.partition();
    if (partition != null) {
      List<Expr> include =
          names.dimensionsNamed(partition.include()).stream().map(names.roles()::track).toList();
      formula = step(formula, definition.expr(), value -> partitioned(value, include, partition));
    }
    MeasureDefinition.Shift shift = keys.shift();
    if (shift != null) {
      formula =
          alongDate(
              formula,
              shift.dimension(),
              shift.by(),
              (date, time) -> shift(date, time, shift.by()));
    }
    Snippet spine = keys.spine();
    if (spine != null) {
      formula =
          alongDate(formula, spine, spine, ModifierCompiler::spine).map(this::withSharedSpine);
    }
    Snippet fill = keys.fill();
    return fill == null ? formula : step(formula, fill, value -> filled(value, fill.text()));
  }

  private Optional<Expr> step(Optional<Expr> formula, Snippet at, UnaryOperator<Expr> change) {
    return formula.flatMap(value -> faults.attempt(at, () -> change.apply(value)));
  }

  private FrameCompiler frames() {
    return new FrameCompiler(names, environment, faults);
  }

  /**
   * Terms of several scopes have different rows, and the window must be at one position for all.
   */
  private Expr windowed(List<WindowMeasure.Frame> frames, Expr formula) {
    if (formula instanceof ScopedMeasure scoped
        && scoped.scope().equals(new ScopedMeasure.Aligned(true))) {
      return scoped.with(within(frames, scoped.term()));
    }
    Expr bare = Terms.map(formula, term -> isAligned(term) ? ((ScopedMeasure) term).term() : term);
    if (!hasSeveralScopes(bare)) {
      return within(frames, bare);
    }
    if (bare.contains(WindowMeasure.class)) {
      throw invalidDefinition(
          "A window cannot be laid over a formula that holds windows of several views or shifts; write all the entries on the plain formula");
    }
    return new ScopedMeasure(new ScopedMeasure.Aligned(true), within(frames, bare));
  }

  /**
   * The spine of a combined view runs from the first date of any part that it reads to the last.
   */
  private Expr withSharedSpine(Expr formula) {
    return dataset.source() instanceof CombinedSource && hasSeveralScopes(formula)
        ? new ScopedMeasure(new ScopedMeasure.Aligned(false), formula)
        : formula;
  }

  private static boolean isAligned(Expr term) {
    return term instanceof ScopedMeasure scoped && scoped.scope() instanceof ScopedMeasure.Aligned;
  }

  private static boolean hasSeveralScopes(Expr formula) {
    return Terms.of(List.of(formula)).stream().map(ModifierCompiler::scopesOf).distinct().count()
        > 1;
  }

  private static List<ScopedMeasure.Scope> scopesOf(Expr term) {
    return term instanceof ScopedMeasure scoped
        ? MoreLists.concat(List.of(scoped.scope()), scopesOf(scoped.term()))
        : List.of();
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
          homeOf(scoped)
              .map(
                  part ->
                      frames.stream()
                          .map(frame -> frame.withOrder(bound(frame.order(), part)))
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

  private Expr partitioned(
      Expr formula, List<Expr> include, MeasureDefinition.Partition partition) {
    String outer = partition.outerAggregate().name().toLowerCase(Locale.ROOT);
    DataType type =
        AggregateFunctions.call(outer, List.of(Field.holding(List.of(formula))), environment)
            .type();
    return new PartitionMeasure(formula, include, outer, List.of(), type);
  }

  /** Gives each term a scope that is made from a dimension and its finest time. */
  private Optional<Expr> alongDate(
      Optional<Expr> formula,
      Snippet name,
      Snippet at,
      BiFunction<Dimension, Timeline, ScopedMeasure.Scope> scope) {
    Optional<Dimension> dimension = names.dimensionsNamed(List.of(name)).stream().findFirst();
    dimension.ifPresent(names.roles()::track);
    return dimension.flatMap(
        date ->
            step(formula, at, value -> scoped(value, date, dataset, environment.zone(), scope)));
  }

  private Expr scoped(
      Expr formula,
      Dimension date,
      Dataset rows,
      ZoneId zone,
      BiFunction<Dimension, Timeline, ScopedMeasure.Scope> scope) {
    return Terms.map(
        formula,
        term -> {
          if (term instanceof ScopedMeasure home && homeOf(home).isPresent()) {
            MetricView part = homeOf(home).get();
            return home.with(
                scoped(
                    home.term(),
                    date.withExpr(bound(date.expr(), part)),
                    part.dataset(),
                    part.zone(),
                    scope));
          }
          if (term instanceof ScopedMeasure aligned && isAligned(aligned)) {
            return aligned.with(scoped(aligned.term(), date, rows, zone, scope));
          }
          // The values that a partition aggregates need a spine themselves, or balances drop out.
          if (term instanceof PartitionMeasure partition
              && (rows.source() instanceof CombinedSource
                  || partition.contains(WindowMeasure.class))) {
            return partition.of(scoped(partition.formula(), date, rows, zone, scope));
          }
          ScopedMeasure.Scope own = scope.apply(date, timeline(date, rows, zone));
          boolean hasItAlready =
              own instanceof ScopedMeasure.Spine
                  && term instanceof ScopedMeasure scoped
                  && scoped.scope().equals(own);
          return hasItAlready ? term : new ScopedMeasure(own, term);
        });
  }

  private static Timeline timeline(Dimension date, Dataset rows, ZoneId zone) {
    Expr time = Timeline.timeOf(date.expr(), rows, zone);
    if (!time.type().isTemporal()) {
      throw invalidDefinition("'%s' is %s, and not a date".formatted(date.name(), date.type()));
    }
    if (!time.isStable() || !time.contains(SourceColumn.class)) {
      throw invalidDefinition(
          "'%s' must be a date of each source row that does not depend on the clock, the user or chance"
              .formatted(date.name()));
    }
    return new Timeline(rows, time);
  }

  private ScopedMeasure.Scope shift(Dimension date, Timeline timeline, Snippet by) {
    Expr time = timeline.time();
    String distance = FrameCompiler.words(by);
    Expr moved =
        ScalarFunctions.call(
            "-", List.of(time, frames().amount(distance, date.withExpr(time))), environment);
    if (time.type().is(DataType.Kind.DATE)
        && !moved.type().is(DataType.Kind.DATE)
        && !(Calls.cast(moved, DataType.DATE) instanceof Call shifted
            && !shifted.is(Builtin.CAST))) {
      throw invalidDefinition(
          "'%s' has no time of day, so it cannot be shifted by %s"
              .formatted(date.name(), distance));
    }
    return new ScopedMeasure.Shift(time, Calls.cast(moved, time.type()), distance);
  }

  private static ScopedMeasure.Scope spine(Dimension date, Timeline timeline) {
    if (!timeline.followsFromDay(date.expr())) {
      throw invalidDefinition(
          "A spine counts days or longer periods, and '%s' is finer; use a dimension that is a date"
              .formatted(date.name()));
    }
    List<List<String>> calendars =
        timeline.calendars().stream()
            .filter(join -> join.key().stream().allMatch(timeline::followsFromDay))
            .map(Join::path)
            .toList();
    return new ScopedMeasure.Spine(date.expr(), timeline.time(), calendars);
  }

  /**
   * A number stays the number that was typed. Other text is read as a value of the measure's type.
   */
  private Expr filled(Expr formula, String constant) {
    Expr value =
        formula.type().isNumber() && Doubles.tryParse(constant) != null
            ? new DefinitionExpression(constant, name -> false, environment)
                .rowValue(
                    name -> {
                      throw invalidDefinition("'" + constant + "' is not a number");
                    })
            : Casts.explicit(Literal.untyped(constant), formula.type(), environment);
    return ScalarFunctions.call("coalesce", List.of(formula, value), environment);
  }

  private Optional<MetricView> homeOf(ScopedMeasure scoped) {
    return scoped.scope() instanceof ScopedMeasure.Home home
            && dataset.source() instanceof CombinedSource source
        ? source.part(home.view())
        : Optional.empty();
  }

  /**
   * Returns a shared dimension as a part has it. The measure inherits the roles that it has there.
   */
  private Expr bound(Expr dimension, MetricView part) {
    if (!CombinedSource.canBind(List.of(dimension), part)) {
      throw invalidDefinition(
          "The measure reads view '%s', which has no dimension '%s'"
              .formatted(part.name(), dimension.find(SourceColumn.class).iterator().next().name()));
    }
    for (SourceColumn column : dimension.find(SourceColumn.class)) {
      part.dimension(column.name()).ifPresent(names.roles()::track);
    }
    return CombinedSource.bind(dimension, part);
  }
}
