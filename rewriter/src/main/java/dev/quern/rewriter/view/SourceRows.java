package dev.quern.rewriter.view;

import static java.util.Objects.requireNonNull;

import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.SourceColumn;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A dataset's rows with just the joins and columns that some expressions need. */
final class SourceRows {
  private final Map<SourceColumn, Field> fields = new LinkedHashMap<>();
  private final Relation relation;

  /** Builds the rows. The restrictions remove rows before anything, even a window, sees them. */
  SourceRows(Dataset dataset, List<Expr> restrictions, Collection<? extends Expr> needed) {
    List<Expr> exprs = new ArrayList<>(needed);
    exprs.addAll(restrictions);
    List<Join> joins = dataset.joinsFor(exprs);
    List<WindowColumn> windows = dataset.windowsFor(exprs);
    exprs.addAll(dataset.filter());
    joins.forEach(join -> exprs.add(join.condition()));
    windows.forEach(column -> exprs.add(column.window()));
    Expr.findIn(exprs, SourceColumn.class)
        .forEach(column -> fields.put(column, new Field(column.name(), column.type())));

    Relation rows = dataset.source().read(fieldsAt(List.of()));
    Predicate<Join> isToOne = join -> dataset.branchOf(join.condition()).isEmpty();
    rows = joinAll(rows, joins.stream().filter(isToOne).toList());
    rows = rows.filter(bind(restrictions));
    int filtered = 0;
    for (WindowColumn column : windows) {
      rows = rows.filter(bind(dataset.filter().subList(filtered, column.filtersBefore())));
      rows = rows.extend(List.of(new Assignment(field(column.column()), bind(column.window()))));
      filtered = column.filtersBefore();
    }
    // Branches come last, since they repeat the rows that a window must count once.
    rows = joinAll(rows, joins.stream().filter(isToOne.negate()).toList());
    this.relation = rows.filter(bind(dataset.filter().subList(filtered, dataset.filter().size())));
  }

  Relation relation() {
    return relation;
  }

  List<Expr> bind(Collection<? extends Expr> exprs) {
    return exprs.stream().map(this::bind).toList();
  }

  private Expr bind(Expr expr) {
    return expr.replace(part -> part instanceof SourceColumn column ? field(column) : null);
  }

  private Relation joinAll(Relation left, List<Join> joins) {
    Relation rows = left;
    for (Join join : joins) {
      var kind =
          join.kind() == Join.Kind.ONE_TO_MANY ? Relation.Join.Kind.INNER : Relation.Join.Kind.LEFT;
      Relation right = join.source().read(fieldsAt(join.path()));
      rows = new Relation.Join(kind, rows, right, bind(join.condition()));
    }
    return rows;
  }

  private Field field(SourceColumn column) {
    return requireNonNull(fields.get(column));
  }

  private List<Field> fieldsAt(List<String> path) {
    return fields.entrySet().stream()
        .filter(each -> each.getKey().path().equals(path))
        .map(Map.Entry::getValue)
        .toList();
  }
}
