package dev.quern.rewriter.algebra;

import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TextOrigin;
import java.util.List;

/** A column of a relation. Each is equal only to itself, so no name can capture another. */
public final class Field implements Expr {
  private final String name;
  private final DataType type;
  private final boolean fromMeasure;

  /** Creates a field. Its name matters only if it is a column of a table. */
  public Field(String name, DataType type) {
    this(name, type, false);
  }

  private Field(String name, DataType type, boolean fromMeasure) {
    this.name = name;
    this.type = type;
    this.fromMeasure = fromMeasure;
  }

  /** Returns a field for the value of any of the expressions, which all have one type. */
  public static Field holding(List<Expr> values) {
    TextOrigin origin =
        values.stream().map(value -> value.type().origin()).reduce(TextOrigin::or).orElseThrow();
    return new Field(
        "value",
        values.get(0).type().from(origin),
        values.stream().anyMatch(Field::derivesFromMeasure));
  }

  public static List<Field> ofColumns(List<Column> columns) {
    return columns.stream().map(column -> new Field(column.name(), column.type())).toList();
  }

  public static Field ofMeasure(DataType type) {
    return new Field("measure", type, true);
  }

  /** Returns whether a value comes from a measure, which turns off integer division. */
  public static boolean derivesFromMeasure(Expr expr) {
    return expr.anyMatch(
        part ->
            part instanceof MeasureRef
                || (part instanceof Field field && field.fromMeasure)
                || (part instanceof Subquery subquery
                    && subquery.relation().fields().stream().anyMatch(Field::derivesFromMeasure)));
  }

  public String name() {
    return name;
  }

  @Override
  public DataType type() {
    return type;
  }

  @Override
  public String toString() {
    return name;
  }
}
