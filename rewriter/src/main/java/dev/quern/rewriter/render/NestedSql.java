package dev.quern.rewriter.render;

import static java.util.Objects.requireNonNull;

import dev.quern.model.table.Nesting;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;

/** How the engines read structs, arrays and maps. PostgreSQL's columns have no such types. */
final class NestedSql {
  private NestedSql() {}

  static String template(Dialect dialect, Operator.Nested operator, Call call) {
    Nesting nesting = requireNonNull(call.arg(0).type().nesting());
    return switch (dialect.engine()) {
      case DUCKDB ->
          switch (operator) {
            case FIELD -> "struct_extract({0}, {1})";
            case ELEMENT -> "list_extract({0}, {1})";
            case VALUE -> "map_extract_value({0}, {1})";
            case SIZE -> nesting.form() == Nesting.Form.MAP ? "cardinality({0})" : "len({0})";
          };
      case TRINO ->
          switch (operator) {
            case FIELD -> "({0})[" + place(nesting, call) + "]";
            case ELEMENT -> "element_at({0}, nullif({1}, 0))";
            case VALUE -> "element_at({0}, {1})";
            case SIZE -> "cardinality({0})";
          };
      case POSTGRES -> throw new IllegalArgumentException("No SQL for " + operator);
    };
  }

  private static int place(Nesting struct, Call field) {
    String name = Literal.valueOf(field.arg(1), String.class).orElseThrow();
    return struct.members().indexOf(struct.find(name).orElseThrow()) + 1;
  }
}
