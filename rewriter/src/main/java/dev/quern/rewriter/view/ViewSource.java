package dev.quern.rewriter.view;

import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.Relations;
import dev.quern.rewriter.algebra.Subquery;
import dev.quern.rewriter.algebra.Window;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** A table, or a query over tables, that a view reads. Fingerprints hash its {@code toString}. */
public sealed interface ViewSource
    permits ViewSource.Given, ViewSource.Table, ViewSource.Query, CombinedSource {
  List<Column> columns();

  /** Returns the tables that it reads, with the columns that they had when it was compiled. */
  Map<TableName, List<Column>> tables();

  /** Returns the rows, with the columns that the fields name. */
  Relation read(List<Field> fields);

  /** Returns whether its rows change only when its tables do. */
  default boolean isStable() {
    return true;
  }

  default boolean readsParameter() {
    return false;
  }

  /** Returns whether each row comes from one row of one table, independently of other rows. */
  boolean isRowByRow();

  /**
   * Returns this source over other rows of its one table. It must be {@link #isRowByRow()}.
   *
   * @param carried further columns of the FROM item, to offer after its own
   */
  default Given over(String fromItem, List<Column> carried) {
    Relation rows = rebased(read(Field.ofColumns(columns())), fromItem, Field.ofColumns(carried));
    return new Given(rows, MoreLists.concat(columns(), carried));
  }

  private static Relation rebased(Relation step, String fromItem, List<Field> carried) {
    if (step instanceof Relation.Filter filter) {
      return rebased(filter.input(), fromItem, carried).filter(filter.conditions());
    }
    if (step instanceof Relation.Project project) {
      List<Assignment> outputs = MoreLists.concat(project.outputs(), Assignment.keeping(carried));
      return new Relation.Project(rebased(project.input(), fromItem, carried), outputs);
    }
    return new Relation.Stored(
        fromItem, MoreLists.concat(((Relation.Scan) step).fields(), carried));
  }

  /** Rows that a refresh puts in the place of a source, with a field for each column. */
  record Given(Relation rows, List<Column> columns) implements ViewSource {
    @Override
    public Map<TableName, List<Column>> tables() {
      return Map.of();
    }

    @Override
    public Relation read(List<Field> fields) {
      List<String> names = columns.stream().map(Column::name).toList();
      List<Field> own = rows.fields();
      return new Relation.Project(
          rows,
          fields.stream()
              .map(field -> new Assignment(field, own.get(names.indexOf(field.name()))))
              .toList());
    }

    @Override
    public boolean isRowByRow() {
      return false;
    }
  }

  record Table(TableName table, List<Column> columns) implements ViewSource {
    @Override
    public Map<TableName, List<Column>> tables() {
      return Map.of(table, columns);
    }

    @Override
    public Relation read(List<Field> fields) {
      return new Relation.Scan(table, fields);
    }

    @Override
    public boolean isRowByRow() {
      return true;
    }

    @Override
    public String toString() {
      return table.toString();
    }
  }

  /** A SQL query, whose relation has a field for each column. */
  record Query(
      String sql,
      ZoneId zone,
      Relation relation,
      List<Column> columns,
      Map<TableName, List<Column>> tables)
      implements ViewSource {
    @Override
    public Relation read(List<Field> fields) {
      return new Given(relation, columns).read(fields);
    }

    @Override
    public boolean isStable() {
      return Relations.isStable(relation);
    }

    @Override
    public boolean readsParameter() {
      return Relations.readsParameter(relation);
    }

    @Override
    public boolean isRowByRow() {
      return Relations.steps(relation).allMatch(Query::isRowByRow);
    }

    private static boolean isRowByRow(Relation step) {
      if (step instanceof Relation.Filter || step instanceof Relation.Project) {
        return Relations.expressions(step).stream()
            .noneMatch(expr -> expr.contains(Window.class) || expr.contains(Subquery.class));
      }
      return step instanceof Relation.Scan;
    }

    /** Includes all that its meaning depends on, since rollup fingerprints hash it. */
    @Override
    public String toString() {
      return "(" + sql + ") in " + zone + " over " + tables;
    }
  }
}
