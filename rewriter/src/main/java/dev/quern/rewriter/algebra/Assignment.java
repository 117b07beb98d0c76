package dev.quern.rewriter.algebra;

import java.util.List;

public record Assignment(Field field, Expr value) {
  public static Assignment of(Expr value) {
    return new Assignment(Field.holding(List.of(value)), value);
  }

  public static List<Assignment> of(List<? extends Expr> values) {
    return values.stream().map(Assignment::of).toList();
  }

  public static List<Assignment> keeping(List<Field> fields) {
    return fields.stream().map(field -> new Assignment(field, field)).toList();
  }

  public static List<Expr> values(List<Assignment> assignments) {
    return assignments.stream().map(Assignment::value).toList();
  }

  public static List<Field> fields(List<Assignment> assignments) {
    return assignments.stream().map(Assignment::field).toList();
  }
}
