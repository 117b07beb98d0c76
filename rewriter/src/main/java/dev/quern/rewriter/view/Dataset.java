package dev.quern.rewriter.view;

import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.SourceColumn;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The rows that a view ranges over.
 *
 * @param joins each after those that it depends on
 * @param filter conditions that every row meets
 * @param windows each after those that it depends on
 */
public record Dataset(
    ViewSource source, List<Join> joins, List<Expr> filter, List<WindowColumn> windows) {
  public static Dataset of(ViewSource source) {
    return new Dataset(source, List.of(), List.of(), List.of());
  }

  /** Returns the window columns needed to filter the rows and compute the expressions, in order. */
  public List<WindowColumn> windowsFor(Collection<? extends Expr> exprs) {
    if (windows.isEmpty()) {
      return windows;
    }
    Set<SourceColumn> columns = Expr.findIn(exprs, SourceColumn.class);
    columns.addAll(Expr.findIn(filter, SourceColumn.class));
    Deque<WindowColumn> needed = new ArrayDeque<>();
    for (int i = windows.size() - 1; i >= 0; i--) {
      if (columns.contains(windows.get(i).column())) {
        needed.addFirst(windows.get(i));
        columns.addAll(windows.get(i).window().find(SourceColumn.class));
      }
    }
    return List.copyOf(needed);
  }

  /** Returns the joins needed to filter the rows and to compute the expressions, in order. */
  public List<Join> joinsFor(Collection<? extends Expr> exprs) {
    List<Expr> all = new ArrayList<>(exprs);
    all.addAll(filter);
    windowsFor(exprs).forEach(column -> all.add(column.window()));
    return joinsReadBy(all);
  }

  private List<Join> joinsReadBy(Collection<? extends Expr> exprs) {
    Set<List<String>> paths = new HashSet<>();
    exprs.forEach(expr -> Join.addPaths(expr, paths));
    Deque<Join> needed = new ArrayDeque<>();
    for (int i = joins.size() - 1; i >= 0; i--) {
      Join join = joins.get(i);
      if (paths.contains(join.path())) {
        needed.addFirst(join);
        join.addPrerequisitesTo(paths);
      }
    }
    return List.copyOf(needed);
  }

  /** Returns the one-to-many joins that an expression reads, directly or through other joins. */
  public List<Join> branchOf(Expr expr) {
    return joinsReadBy(List.of(expr)).stream()
        .filter(join -> join.kind() == Join.Kind.ONE_TO_MANY)
        .toList();
  }

  public Set<TableName> tablesFor(Collection<? extends Expr> exprs) {
    Set<TableName> tables = new LinkedHashSet<>(source.tables().keySet());
    joinsFor(exprs).forEach(join -> tables.addAll(join.source().tables().keySet()));
    return tables;
  }

  /** Returns whether the expressions' rows and values change only when the tables do. */
  public boolean isStableFor(Collection<? extends Expr> exprs) {
    return source.isStable()
        && Stream.concat(exprs.stream(), filter.stream()).allMatch(Expr::isStable)
        && joinsFor(exprs).stream().allMatch(Join::isStable)
        && windowsFor(exprs).stream().allMatch(column -> column.window().isStable());
  }

  /**
   * Returns whether a parameter may change what an expression gives for a row: itself, or by a join
   * or a source's columns.
   */
  public boolean dependsOnParameter(Expr expr) {
    return expr.readsParameter()
        || expr.find(SourceColumn.class).stream()
            .anyMatch(
                column -> column.path().isEmpty() && ParameterFlow.reaches(source, column.name()))
        || joinsReadBy(List.of(expr)).stream()
            .anyMatch(join -> join.condition().readsParameter() || join.source().readsParameter());
  }

  /** Returns this dataset with other rows for the source, and for the joins at some paths. */
  Dataset withSources(ViewSource rows, Map<List<String>, ViewSource> joined) {
    List<Join> others = new ArrayList<>();
    for (Join join : joins) {
      ViewSource other = joined.getOrDefault(join.path(), join.source());
      others.add(new Join(join.path(), other, join.condition(), join.kind()));
    }
    return new Dataset(rows, List.copyOf(others), filter, windows);
  }

  public Dataset withSource(ViewSource other) {
    return new Dataset(other, joins, filter, windows);
  }

  /** Returns this dataset with further conditions, which follow its window functions. */
  Dataset where(List<Expr> further) {
    return new Dataset(source, joins, MoreLists.concat(filter, further), windows);
  }

  public Dataset withJoins(List<Join> others) {
    return new Dataset(source, others, filter, windows);
  }

  /** Returns the join that a value is a column of. */
  public Optional<Join> joinOf(Expr value) {
    return joins.stream().filter(join -> join.owns(value)).findFirst();
  }

  /**
   * Returns a many-to-one join whose repeats change an aggregate, if all of its value comes from
   * such joins. A measure must then say what it counts with {@code per}.
   */
  public Optional<Join> joinRepeatedIn(Aggregate aggregate) {
    List<SourceColumn> values = aggregate.valueColumns();
    List<Join> repeated =
        values.stream()
            .flatMap(value -> joinOf(value).stream())
            .filter(join -> join.kind() != Join.Kind.ONE_TO_MANY)
            .toList();
    return aggregate.ignoresRepeats() || repeated.size() < values.size()
        ? Optional.empty()
        : repeated.stream().findFirst();
  }

  /** Returns whether it has the column, with that type. */
  public boolean has(SourceColumn column) {
    Column wanted = new Column(column.name(), column.type());
    return column.path().isEmpty()
        ? source.columns().contains(wanted)
        : windows.stream().anyMatch(window -> window.column().equals(column))
            || joins.stream()
                .filter(join -> join.path().equals(column.path()))
                .anyMatch(join -> join.source().columns().contains(wanted));
  }
}
