package dev.quern.rewriter.incremental;

import dev.quern.model.table.Column;
import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.algebra.Subquery;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.ViewSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Traces which columns a rollup reads, and which source rows a change to a join affects. */
public final class Provenance {
  private final Dataset dataset;
  private final List<Join> joins;
  private final Set<SourceColumn> used;
  private final boolean readsWindows;

  public Provenance(Rollup rollup) {
    this.dataset = rollup.view().dataset();
    List<Expr> exprs = new ArrayList<>(rollup.query().expressions());
    this.joins = dataset.joinsFor(exprs);
    this.readsWindows = !dataset.windowsFor(exprs).isEmpty();
    exprs.addAll(dataset.filter());
    joins.forEach(join -> exprs.add(join.condition()));
    this.used = Expr.findIn(exprs, SourceColumn.class);
  }

  public List<Join> joins() {
    return joins;
  }

  /** Returns why a source row's contribution depends on other source rows, if it does. */
  public Optional<String> obstacle() {
    if (readsWindows) {
      return Optional.of(
          "it needs a dimension with a window function, which any row can change; leave that dimension out");
    }
    return dataset.source().isRowByRow()
        ? Optional.empty()
        : Optional.of(
            "the source's SQL does more than filter and compute the rows of one table; move the rest into the view's joins and measures");
  }

  /** Returns why a change to a joined table cannot be traced to source rows, if it cannot. */
  public Optional<String> obstacleTo(Join changed) {
    if (!changed.readsOnlyParent()) {
      return Optional.of(
          "the condition of join '"
              + changed.name()
              + "' reads more than one other table; join it to one only");
    }
    return joins.stream()
        .filter(above -> above.path().equals(changed.parent()))
        .findFirst()
        .flatMap(this::obstacleTo);
  }

  /** Returns the columns read at a path, in the order of the source's own. */
  public List<Column> columnsAt(List<String> path, ViewSource source) {
    return source.columns().stream()
        .filter(column -> used.contains(new SourceColumn(path, column.name(), column.type())))
        .toList();
  }

  /** Reads the used columns from some version of the source or join at a path. */
  public Relation read(List<String> path, ViewSource version) {
    return version.read(Field.ofColumns(columnsAt(path, version)));
  }

  /** Wraps rows from {@link #read} as a source, to replace the one that they were read from. */
  public ViewSource asSource(List<String> path, ViewSource original, Relation rows) {
    return new ViewSource.Given(rows, columnsAt(path, original));
  }

  /**
   * Returns the source rows that join, or used to join, to a changed row.
   *
   * @param carried further columns of {@code source} to keep, after those that {@link #read} gives
   * @param changed by the path of their join, as {@link #read} gives them
   */
  public ViewSource.Given affectedRows(
      ViewSource source, List<Column> carried, Map<List<String>, Relation> changed) {
    List<Column> columns = MoreLists.concat(columnsAt(List.of(), source), carried);
    Relation rows = source.read(Field.ofColumns(columns));
    return new ViewSource.Given(
        rows.filter(reaches(List.of(), columns, rows, changed).orElse(Literal.FALSE)), columns);
  }

  /**
   * Narrows a joined table to the keys that some source rows have. Engines skip files and row
   * groups for such a filter, but not for a left join.
   */
  public Optional<ViewSource> narrowedTo(ViewSource rows, Join join) {
    if (!join.parent().isEmpty() || !join.readsOnlyParent()) {
      return Optional.empty();
    }
    Relation joined = read(join.path(), join.source());
    Relation keys = read(List.of(), rows);
    return sharesKey(
            join,
            fields(join.path(), columnsAt(join.path(), join.source()), joined),
            fields(List.of(), columnsAt(List.of(), rows), keys),
            keys)
        .map(test -> asSource(join.path(), join.source(), joined.filter(test)));
  }

  /** Returns a test of whether a row at {@code path} joins, at any depth, to a changed row. */
  private Optional<Expr> reaches(
      List<String> path, List<Column> columns, Relation rows, Map<List<String>, Relation> changed) {
    List<Expr> tests = new ArrayList<>();
    for (Join join : joins) {
      if (join.parent().equals(path)) {
        List<Column> own = columnsAt(join.path(), join.source());
        List<Relation> candidates = new ArrayList<>();
        Optional.ofNullable(changed.get(join.path())).ifPresent(candidates::add);
        Relation current = read(join.path(), join.source());
        reaches(join.path(), own, current, changed)
            .ifPresent(test -> candidates.add(current.filter(test)));
        if (!candidates.isEmpty()) {
          Relation below = BagAlgebra.union(candidates);
          Map<Expr, Field> outer = fields(path, columns, rows);
          Map<Expr, Field> inner = fields(join.path(), own, below);
          tests.add(
              sharesKey(join, outer, inner, below)
                  .orElseGet(() -> exists(join.condition(), outer, inner, below)));
        }
      }
    }
    return tests.isEmpty() ? Optional.empty() : Optional.of(Calls.or(tests));
  }

  /** Tests any one equality as an IN, which engines hash. Extra rows only cost time. */
  private static Optional<Expr> sharesKey(
      Join join, Map<Expr, Field> above, Map<Expr, Field> below, Relation rows) {

    for (Call equal : join.equalities()) {
      if (readsOnly(equal.arg(0), above) && readsOnly(equal.arg(1), below)) {
        List<Expr> operand = List.of(equal.arg(0).replace(above::get));
        Relation keys = rows.project(List.of(equal.arg(1).replace(below::get)));
        return Optional.of(new Subquery(Subquery.Kind.IN, operand, keys, List.of()));
      }
    }
    return Optional.empty();
  }

  private static Expr exists(
      Expr condition, Map<Expr, Field> above, Map<Expr, Field> below, Relation rows) {
    Map<Expr, Field> bound = new HashMap<>(below);
    List<Assignment> parameters = new ArrayList<>();
    above.forEach(
        (column, field) -> {
          Assignment parameter = Assignment.of(field);
          parameters.add(parameter);
          bound.put(column, parameter.field());
        });
    return new Subquery(
        Subquery.Kind.EXISTS, List.of(), rows.filter(condition.replace(bound::get)), parameters);
  }

  private static boolean readsOnly(Expr expr, Map<Expr, Field> fields) {
    return expr.contains(SourceColumn.class)
        && fields.keySet().containsAll(expr.find(SourceColumn.class));
  }

  private static Map<Expr, Field> fields(List<String> path, List<Column> columns, Relation rows) {
    Map<Expr, Field> fields = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      fields.put(
          new SourceColumn(path, columns.get(i).name(), columns.get(i).type()), rows.field(i));
    }
    return fields;
  }
}
