package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;

import com.google.common.primitives.Doubles;
import dev.quern.model.table.DataType;
import dev.quern.model.view.MeasureDefinition;
import dev.quern.model.view.Snippet;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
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
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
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
      formula =
          step(
              formula, definition.expr(), value -> new WindowOverlay(parts()).apply(frames, value));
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

  private PartBinder parts() {
    return new PartBinder(dataset, names.roles());
  }

  private FrameCompiler frames() {
    return new FrameCompiler(names, environment, faults);
  }

  /**
   * The spine of a combined view runs from the first date of any part that it reads to the last.
   */
  private Expr withSharedSpine(Expr formula) {
    return dataset.source() instanceof CombinedSource && Terms.haveSeveralScopes(formula)
        ? new ScopedMeasure(new ScopedMeasure.Aligned(false), formula)
        : formula;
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
          if (term instanceof ScopedMeasure home && parts().homeOf(home).isPresent()) {
            MetricView part = parts().homeOf(home).get();
            return home.with(
                scoped(
                    home.term(),
                    date.withExpr(parts().bind(date.expr(), part)),
                    part.dataset(),
                    part.zone(),
                    scope));
          }
          if (term instanceof ScopedMeasure aligned && Terms.isAligned(aligned)) {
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
}
