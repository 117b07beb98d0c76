package dev.quern.rewriter.algebra;

import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** A step of a query. Its expressions refer to the fields of its inputs. */
public sealed interface Relation {
  List<Field> fields();

  default Field field(int index) {
    return fields().get(index);
  }

  default Field lastField() {
    return field(fields().size() - 1);
  }

  default List<DataType> types() {
    return fields().stream().map(Field::type).toList();
  }

  default Relation filter(List<Expr> conditions) {
    return conditions.isEmpty() ? this : new Filter(this, conditions);
  }

  default Relation filter(Expr condition) {
    return filter(List.of(condition));
  }

  default Relation limit(long count) {
    return new Limit(this, OptionalLong.of(count), 0);
  }

  default Relation project(List<? extends Expr> values) {
    return new Project(this, Assignment.of(values));
  }

  default Relation aggregate(List<? extends Expr> groups, List<? extends Expr> formulas) {
    return new Aggregation(this, Assignment.of(groups), Assignment.of(formulas));
  }

  /** Returns this relation with further fields after its own. */
  default Relation extend(List<Assignment> added) {
    return new Project(this, MoreLists.concat(Assignment.keeping(fields()), added));
  }

  /** Returns one row if this relation has any. */
  default Relation anyRow() {
    return project(List.of(Literal.TRUE)).limit(1);
  }

  static Relation unionAll(List<Relation> inputs) {
    return inputs.size() == 1
        ? inputs.get(0)
        : SetOperation.of(SetOperation.Kind.UNION_ALL, inputs);
  }

  /** A step with one input. Unless it overrides them, its fields are those of the input. */
  sealed interface Unary extends Relation {
    Relation input();

    @Override
    default List<Field> fields() {
      return input().fields();
    }
  }

  /** A source table, read at whatever version the statement pins. */
  record Scan(TableName table, List<Field> fields) implements Relation {}

  /** One of Quern's own tables, under its quoted name. */
  record Stored(String qualifiedName, List<Field> fields) implements Relation {}

  record OneRow() implements Relation {
    @Override
    public List<Field> fields() {
      return List.of();
    }
  }

  /** A row for each whole number from 0 to below {@code count}, which is at least 1. */
  record Numbers(Field number, long count) implements Relation {
    @Override
    public List<Field> fields() {
      return List.of(number);
    }
  }

  record Project(Relation input, List<Assignment> outputs) implements Unary {
    @Override
    public List<Field> fields() {
      return Assignment.fields(outputs);
    }
  }

  record Filter(Relation input, List<Expr> conditions) implements Unary {}

  /** Gives the groups, then formulas over aggregates. With no groups there is always one row. */
  record Aggregation(Relation input, List<Assignment> groups, List<Assignment> formulas)
      implements Unary {
    @Override
    public List<Field> fields() {
      return Assignment.fields(MoreLists.concat(groups, formulas));
    }
  }

  record Join(Join.Kind kind, Relation left, Relation right, Expr condition) implements Relation {
    /** Which sides keep their unmatched rows. */
    public enum Kind {
      INNER,
      LEFT,
      RIGHT,
      FULL
    }

    @Override
    public List<Field> fields() {
      return MoreLists.concat(left.fields(), right.fields());
    }
  }

  record Sort(Relation input, List<SortKey> keys) implements Unary {}

  /** Keeps at most {@code count} rows, after skipping {@code offset}. */
  record Limit(Relation input, OptionalLong count, long offset) implements Unary {}

  /** An optimization fence: the engine pushes no condition or computation through it. */
  record Barrier(Relation input) implements Unary {}

  /** Combines inputs whose fields have the same types, by position. */
  record SetOperation(SetOperation.Kind kind, List<Relation> inputs, List<Field> fields)
      implements Relation {
    /** The operation, named as in SQL. */
    public enum Kind {
      UNION,
      UNION_ALL,
      INTERSECT,
      INTERSECT_ALL,
      EXCEPT,
      EXCEPT_ALL
    }

    public static SetOperation of(SetOperation.Kind kind, List<Relation> inputs) {
      List<Field> fields = new ArrayList<>();
      for (int i = 0; i < inputs.get(0).fields().size(); i++) {
        int column = i;
        fields.add(
            Field.holding(inputs.stream().<Expr>map(in -> in.fields().get(column)).toList()));
      }
      return new SetOperation(kind, inputs, fields);
    }
  }

  /** A placeholder for a metric query whose route is not chosen yet. */
  record Slot(int index, List<Field> fields) implements Relation {}

  /** A relation with slots, together with the relation that fills each slot. */
  record Filled(Relation body, List<Relation> fillings) implements Relation {
    @Override
    public List<Field> fields() {
      return body.fields();
    }
  }
}
