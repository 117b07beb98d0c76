package dev.quern.rewriter.plan;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Interruption;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.ExpansionLimit;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MeasureRef;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.Relations;
import dev.quern.rewriter.algebra.SortKey;
import dev.quern.rewriter.algebra.Window;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.Casts;
import dev.quern.rewriter.function.EnumOrder;
import dev.quern.rewriter.function.GenerateSeries;
import dev.quern.rewriter.syntax.Binder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Converts Calcite's relational tree. Each step is told which of its columns are read, and gives
 * NULL for the others. So an unused dimension costs no join, and an unused measure rules out no
 * rollup.
 */
final class TreeConverter {
  /** The largest limit under which a bare measure reads NULL rather than failing. */
  private static final int PREVIEW_ROWS = 10_000;

  /** An engine cannot be interrupted while it orders joins, which takes minutes beyond this. */
  private static final int MAX_JOINS = 128;

  private final ExpansionLimit joins = new ExpansionLimit(MAX_JOINS, "joins");
  private final Binder binder;
  private final Function<String, StepResult> scans;
  private final MetricQueries metricQueries;
  private final ExpressionConverter expressions;
  private final Consumer<String> notices;

  /** Steps whose rows go on to an aggregation, which has no use for their order. */
  private final Set<RelNode> unordered = new HashSet<>();

  TreeConverter(
      Binder binder,
      Function<String, StepResult> scans,
      MetricQueries metricQueries,
      Consumer<String> notices) {
    this.notices = notices;
    this.binder = binder;
    this.scans = scans;
    this.metricQueries = metricQueries;
    this.expressions = new ExpressionConverter(binder, this::convertAll);
  }

  Relation result(RelRoot root) {
    StepResult.Computed rows = convertAll(root.rel);
    List<Expr> columns = new ArrayList<>();
    Set<String> blank = new LinkedHashSet<>();
    for (Map.Entry<Integer, String> output : root.fields) {
      Expr column = rows.columns().get(output.getKey());
      if (rows.isPreview() && MeasureUse.isBareMeasure(column)) {
        column.find(MeasureRef.class).forEach(measure -> blank.add(measure.name()));
        column = Literal.nullOf(column.type());
      }
      columns.add(column);
    }
    if (!blank.isEmpty()) {
      notices.accept(
          "Measures read NULL in a preview of rows ("
              + String.join(", ", blank)
              + "); use MEASURE() to evaluate them");
    }
    return Relations.bounded(rows.withColumns(columns).toRelation());
  }

  private StepResult.Computed convertAll(RelNode node) {
    return metricQueries.compute(
        convert(node, ImmutableBitSet.range(node.getRowType().getFieldCount())));
  }

  private StepResult convert(RelNode node, ImmutableBitSet needed) {
    Interruption.check();
    if (node instanceof LogicalTableScan scan) {
      return keep(scans.apply(scan.getTable().getQualifiedName().get(0)), needed);
    } else if (node instanceof LogicalProject project) {
      return project(project, needed);
    } else if (node instanceof LogicalFilter filter) {
      return keep(filter(filter, needed), needed);
    } else if (node instanceof LogicalAggregate aggregate) {
      return aggregate(aggregate, needed);
    } else if (node instanceof LogicalSort sort) {
      return sort(sort, needed);
    } else if (node instanceof LogicalJoin join) {
      return join(join, needed);
    } else if (node instanceof SetOp operation) {
      return SetOperationConverter.combine(
          operation,
          SetOperationConverter.inputsOf(operation).stream().map(this::convertAll).toList(),
          binder.environment());
    } else if (node instanceof LogicalValues values && values.getTuples().size() == 1) {
      List<Expr> row =
          values.getTuples().get(0).stream().map(ExpressionConverter::literal).toList();
      return new StepResult.Computed(new Relation.OneRow(), row, false);
    }
    throw ExpressionConverter.notSupported("This kind of query");
  }

  private StepResult aggregate(LogicalAggregate aggregate, ImmutableBitSet read) {
    int columns = aggregate.getRowType().getFieldCount();
    ImmutableBitSet calls = ImmutableBitSet.range(aggregate.getGroupCount(), columns);
    ImmutableBitSet needed =
        !read.contains(calls) && metricQueries.mayMeasuresAddRows() ? read.union(calls) : read;
    ignoreOrderOf(aggregate.getInput());
    StepResult input =
        convert(aggregate.getInput(), AggregationConverter.inputsNeeded(aggregate, needed));
    return new AggregationConverter(aggregate, input, binder, metricQueries).convert(needed);
  }

  private void ignoreOrderOf(RelNode node) {
    if (node instanceof LogicalProject || node instanceof LogicalFilter) {
      ignoreOrderOf(node.getInput(0));
    } else if (node instanceof LogicalSort sort && sort.fetch == null && sort.offset == null) {
      unordered.add(sort);
    }
  }

  private static StepResult keep(StepResult rows, ImmutableBitSet needed) {
    return rows.withColumns(only(needed, rows.columns().size(), rows.columns()::get));
  }

  private static List<Expr> only(ImmutableBitSet needed, int count, IntFunction<Expr> column) {
    return IntStream.range(0, count)
        .mapToObj(i -> needed.get(i) ? column.apply(i) : Literal.NULL)
        .toList();
  }

  private StepResult project(LogicalProject project, ImmutableBitSet needed) {
    List<RexNode> exprs = project.getProjects();
    List<RexNode> used = new ArrayList<>(needed.asList().stream().map(exprs::get).toList());
    Optional<RexCall> series = SeriesCalls.in(exprs);
    series.ifPresent(used::add);
    StepResult given = convert(project.getInput(), ExpressionConverter.inputsOf(project, used));
    StepResult input = series.map(call -> withSeries(given, call, project)).orElse(given);
    UnaryOperator<RexNode> rewritten =
        column ->
            series
                .map(call -> SeriesCalls.asColumn(column, call, given.columns().size()))
                .orElse(column);
    IntFunction<Expr> output =
        i -> expressions.convert(rewritten.apply(exprs.get(i)), project, input.columns());
    StepResult rows = input.withColumns(only(needed, exprs.size(), output));
    // Windows and random values must be computed here and once: later steps would change a window's
    // rows, or draw again.
    boolean computedHere =
        rows.columns().stream().anyMatch(column -> column.contains(Window.class))
            || (rows instanceof StepResult.Computed
                && rows.columns().stream().anyMatch(Expr::isRandom));
    return computedHere ? metricQueries.compute(rows).materialized() : rows;
  }

  /** Repeats each row for each value of the series, which becomes a further column. */
  private StepResult withSeries(StepResult given, RexCall call, LogicalProject project) {
    StepResult.Computed rows = metricQueries.compute(given);
    List<Expr> operands = expressions.operandsOfSeries(call, project, rows.columns());
    Relation repeated =
        Binder.at(
            call.getParserPosition(),
            () -> GenerateSeries.of(operands, binder.environment()).after(rows.relation()));
    List<Expr> columns = new ArrayList<>(rows.columns());
    columns.add(repeated.lastField());
    return new StepResult.Computed(repeated, columns, false);
  }

  private StepResult filter(LogicalFilter filter, ImmutableBitSet needed) {
    RexNode test = filter.getCondition();
    StepResult input =
        convert(
            filter.getInput(), needed.union(ExpressionConverter.inputsOf(filter, List.of(test))));
    List<Expr> conditions = Calls.conjuncts(condition(test, filter, input.columns()));
    if (input instanceof StepResult.OfView rows) {
      return rows.where(conditions);
    }
    StepResult.Computed rows = (StepResult.Computed) input;
    return rows.withRelation(rows.relation().filter(conditions));
  }

  private Expr condition(RexNode test, RelNode step, List<Expr> columns) {
    Expr condition = MeasureUse.evaluated(expressions.convert(test, step, columns));
    if (condition.contains(Window.class)) {
      throw QueryErrors.invalidQuery(
          "A condition cannot hold a window function; compute it in a subquery");
    }
    return condition;
  }

  private StepResult sort(LogicalSort sort, ImmutableBitSet needed) {
    List<RelFieldCollation> order = sort.getCollation().getFieldCollations();
    StepResult input =
        convert(sort.getInput(), needed.union(ImmutableBitSet.of(sort.getCollation().getKeys())));
    if (input instanceof StepResult.OfView && unordered.contains(sort)) {
      return input;
    }
    OptionalLong count = rowCount(sort.fetch);
    boolean isPreview = count.orElse(Long.MAX_VALUE) <= PREVIEW_ROWS;
    StepResult.Computed rows =
        metricQueries.compute(
            isPreview && input instanceof StepResult.OfView view
                ? CombinedPreview.of(view, count.getAsLong(), notices)
                : input);
    Relation kept = rows.relation();
    List<SortKey> keys = new ArrayList<>();
    for (RelFieldCollation key : order) {
      Expr value = Casts.toColumn(MeasureUse.evaluated(rows.columns().get(key.getFieldIndex())));
      if (ExpressionConverter.picksFirstRows(sort, key)) {
        kept = kept.filter(Calls.equal(value, Literal.of(1)));
        continue;
      }
      boolean nullsFirst = key.nullDirection == RelFieldCollation.NullDirection.FIRST;
      var direction = new SortKey.Direction(key.direction.isDescending(), nullsFirst);
      keys.add(new SortKey(EnumOrder.key(value), direction));
    }
    Relation sorted = keys.isEmpty() ? kept : new Relation.Sort(kept, keys);
    long offset = rowCount(sort.offset).orElse(0);
    return new StepResult.Computed(
        count.isEmpty() && offset == 0 ? sorted : new Relation.Limit(sorted, count, offset),
        rows.columns(),
        rows.isPreview() || isPreview);
  }

  private OptionalLong rowCount(@Nullable RexNode index) {
    Expr given =
        index == null ? Literal.NULL : binder.constants().get(((RexDynamicParam) index).getIndex());
    Expr count = UnboundParameter.resolve(given, DataType.BIGINT);
    if (Literal.isNull(count)) {
      return OptionalLong.empty();
    }
    Expr whole = Casts.explicit(count, DataType.BIGINT, binder.environment());
    long rows = Literal.valueOf(whole, Long.class).orElse(-1L);
    if (rows < 0) {
      throw new QuernException(
          ErrorCode.INVALID_VALUE, "LIMIT and OFFSET take a number of rows, 0 or more");
    }
    return OptionalLong.of(rows);
  }

  private StepResult join(LogicalJoin join, ImmutableBitSet needed) {
    joins.add();
    ImmutableBitSet read =
        needed.union(ExpressionConverter.inputsOf(join, List.of(join.getCondition())));
    int split = join.getLeft().getRowType().getFieldCount();
    int end = join.getRowType().getFieldCount();
    StepResult left = convert(join.getLeft(), read.get(0, split));
    StepResult right = convert(join.getRight(), read.get(split, end).shift(-split));
    Relation.Join.Kind kind = Relation.Join.Kind.valueOf(join.getJoinType().name());
    return new JoinConverter(
            metricQueries, kind, columns -> condition(join.getCondition(), join, columns))
        .join(left, right);
  }
}
