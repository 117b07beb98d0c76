package dev.quern.migration.imports;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.quern.migration.imports.AggregateQuery.Table;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.rollup.DisplayNames;
import dev.quern.rewriter.rollup.RollupSpec;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewSource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Finds what a query over raw tables would ask of a view over the same tables and joins. */
public final class ViewMatch {
  private final MetricView view;
  private final AggregateQuery query;

  /** Maps the path of each table that has been matched to its path in the view. */
  private final Map<List<String>, List<String>> paths = new HashMap<>();

  private final List<Expr> joinConditions = new ArrayList<>();

  private ViewMatch(MetricView view, AggregateQuery query) {
    this.view = view;
    this.query = query;
  }

  /**
   * Restates a query over the view. An inner join counts as the view's left join, so the result is
   * fit for advice but not for answers.
   *
   * @throws Mismatch if the view's columns cannot express the query
   */
  public static MetricQuery of(AggregateQuery query, MetricView view, Instant now) {
    var match = new ViewMatch(view, query);
    match.placeTables();
    return match.restate(now);
  }

  /** Returns whether a name may mean a table, given that a session has a default schema. */
  public static boolean mayMean(TableName written, TableName table) {
    return Streams.zip(
            Lists.reverse(written.parts()).stream(),
            Lists.reverse(table.parts()).stream(),
            String::equals)
        .allMatch(same -> same);
  }

  private void placeTables() {
    Table fact =
        query.tables().stream()
            .filter(table -> !table.isLeftJoined() && reads(table, view.dataset().source()))
            .findFirst()
            .orElseThrow(() -> mismatch(Stage.SOURCE, "has another source"));
    paths.put(fact.path(), List.of());
    for (Join join : view.dataset().joins()) {
      for (Table table : query.tables()) {
        if (!paths.containsKey(table.path()) && joins(table, join)) {
          paths.put(table.path(), join.path());
          joinConditions.addAll(Calls.conjuncts(join.condition()));
          break;
        }
      }
    }
    for (Table table : query.tables()) {
      if (!paths.containsKey(table.path())) {
        throw mismatch(Stage.JOINS, "does not join " + table.source() + " in this way");
      }
    }
  }

  private static boolean reads(Table table, ViewSource source) {
    return source instanceof ViewSource.Table own && mayMean(table.source().table(), own.table());
  }

  private boolean joins(Table table, Join join) {
    if (join.kind() == Join.Kind.ONE_TO_MANY || !reads(table, join.source())) {
      return false;
    }
    UnaryOperator<List<String>> inView =
        path -> path.equals(table.path()) ? join.path() : paths.getOrDefault(path, path);
    List<Term> conditions = table.isLeftJoined() ? table.leftJoinOn() : query.conditions();
    List<Expr> written = conditions.stream().map(term -> term.moved(inView).value()).toList();
    List<Expr> own = Calls.conjuncts(join.condition());
    return own.stream().allMatch(condition -> isAmong(condition, written))
        && (!table.isLeftJoined() || written.size() == own.size());
  }

  private MetricQuery restate(Instant now) {
    AggregateQuery moved = query.moved(path -> paths.getOrDefault(path, path));
    List<Expr> conditions = Term.values(moved.conditions());
    List<Expr> defined = new ArrayList<>(view.dataset().filter());
    if (!defined.stream().allMatch(own -> isAmong(own, conditions) || isInnerJoin(own, moved))) {
      throw mismatch(Stage.FILTER, "has a filter that the query lacks");
    }
    defined.addAll(joinConditions);
    List<Expr> filters =
        conditions.stream()
            .filter(each -> !isAmong(each, defined))
            .map(each -> Calls.at(now, each))
            .toList();
    List<Expr> groups =
        moved.groups().stream()
            .filter(each -> !each.isConstant())
            .map(each -> Calls.at(now, each.value()))
            .toList();
    List<Term> results = new ArrayList<>(moved.having());
    results.addAll(moved.outputTerms());
    moved.order().forEach(key -> results.add(key.term()));
    List<Aggregate> aggregates = List.copyOf(Expr.findIn(Term.values(results), Aggregate.class));

    var columns =
        new RollupSpec(
            view.dimensions().stream().map(each -> Calls.at(now, each.expr())).toList(), List.of());
    for (Expr value : Iterables.concat(groups, filters)) {
      if (!columns.determines(value)) {
        Stream<String> names = value.find(SourceColumn.class).stream().map(SourceColumn::name);
        throw mismatch(Stage.DIMENSIONS, "has no dimension for " + names.collect(joining(" and ")));
      }
    }
    for (Aggregate aggregate : aggregates) {
      if (!aggregate.children().stream().allMatch(columns::determines)
          && !isMeasured(aggregate, columns)) {
        throw mismatch(
            Stage.MEASURES,
            "has no measure for " + DisplayNames.ofAggregate(view, List.of(), aggregate));
      }
    }
    return MetricQuery.over(
            view, view.perQueryFilter().stream().map(each -> Calls.at(now, each)).toList())
        .withFilters(filters)
        .grouping(groups, aggregates);
  }

  /** A view gets the effect of an inner join by filtering on the joined table's key. */
  private static boolean isInnerJoin(Expr filter, AggregateQuery moved) {
    return moved.conditions().stream()
        .map(Term::value)
        .filter(ViewMatch::isEquality)
        .flatMap(equality -> equality.children().stream())
        .anyMatch(key -> Calls.isNotNull(key).equals(filter));
  }

  private boolean isMeasured(Aggregate wanted, RollupSpec columns) {
    List<Expr> conditions = wanted.conditions();
    return view.measures().stream()
        .flatMap(measure -> measure.formula().find(Aggregate.class).stream())
        .filter(own -> own.withConditions(conditions).equals(wanted))
        .map(Aggregate::conditions)
        .filter(conditions::containsAll)
        .anyMatch(
            own -> conditions.stream().allMatch(it -> own.contains(it) || columns.determines(it)));
  }

  private static boolean isAmong(Expr condition, List<Expr> others) {
    return others.contains(condition)
        || (isEquality(condition)
            && others.contains(condition.withChildren(Lists.reverse(condition.children()))));
  }

  private static boolean isEquality(Expr condition) {
    return condition instanceof Call call && call.is(Builtin.EQUAL);
  }

  private Mismatch mismatch(Stage stage, String cause) {
    return new Mismatch(stage, "view " + view.name() + " " + cause);
  }

  /** The parts of a view, in the order in which they are compared. */
  public enum Stage {
    SOURCE,
    JOINS,
    FILTER,
    DIMENSIONS,
    MEASURES
  }

  /** Says why a view does not fit a query, and at which stage that showed. */
  public static final class Mismatch extends QuernException {
    private static final long serialVersionUID = 1L;
    private final Stage stage;

    private Mismatch(Stage stage, String message) {
      super(ErrorCode.INVALID_QUERY, message);
      this.stage = stage;
    }

    public Stage stage() {
      return stage;
    }
  }
}
