package dev.quern.bi.catalog.translate;

import dev.quern.bi.catalog.tables.Quoting;
import dev.quern.bi.catalog.tables.Relation;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Translates what stands after FROM. */
record Tables(Context context) {
  /** DuckDB cannot be interrupted while it orders joins. */
  private static final int MOST_TABLES = 128;

  /** Marked, so that a name used outside its WITH cannot fall through to a table of DuckDB's. */
  static String commonTableName(String name) {
    return Quoting.name("with " + name);
  }

  String joined() {
    Cursor in = context.cursor;
    var sql = new StringBuilder(table());
    while (in.isAtAny("join", "inner", "left", "right", "full", "cross", "natural")) {
      String natural = in.takeAny("natural");
      String kind = in.takeAny("inner", "left", "right", "full", "cross");
      in.take("outer");
      in.expect("join");
      boolean hasCondition = natural.isEmpty() && !kind.equals("cross");
      sql.append(
          " %s %s JOIN %s"
              .formatted(natural, kind, hasCondition ? in.nested(this::joined) : table()));
      if (hasCondition && in.take("using")) {
        sql.append(" USING ").append(columnNames());
      } else if (hasCondition) {
        in.expect("on");
        sql.append(" ON ").append(context.expression().sql());
      }
    }
    return sql.toString();
  }

  /** A subquery, whose columns the rest of the statement can then name. */
  Queries.Selection derived() {
    Queries.Selection selection = context.queries.subquery();
    for (Term column : selection.columns()) {
      context.columnTypes.compute(column.name(), (name, earlier) -> column.type());
    }
    return selection;
  }

  /** Names in parentheses, or empty if there are none. */
  String columnNames() {
    Cursor in = context.cursor;
    return in.isAt("(")
        ? in.parenthesized(() -> in.list(in::name)).stream()
            .map(Quoting::name)
            .collect(Collectors.joining(", ", "(", ")"))
        : "";
  }

  private String table() {
    Cursor in = context.cursor;
    if (++context.tableMentions > MOST_TABLES) {
      throw new PgException(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "a catalog query may read " + MOST_TABLES + " tables at most");
    }
    in.takeAny("lateral", "only");
    if (in.isAtSubquery()) {
      return derived().sql() + alias().map(this::as).orElse("");
    } else if (in.isAt("(")) {
      return "(" + in.parenthesized(this::joined) + ")" + alias().map(this::as).orElse("");
    }
    List<String> path = in.path();
    String name = path.get(path.size() - 1);
    if (in.isAt("(")) {
      return function(name);
    }
    boolean isCommon = path.size() == 1 && context.commonTables.contains(name);
    return (isCommon ? commonTableName(name) : relation(path)) + as(alias().orElse(name));
  }

  private String relation(List<String> path) {
    Relation relation =
        Relation.find(path)
            .orElseThrow(
                () ->
                    new PgException(
                        SqlState.UNDEFINED_TABLE,
                        "relation \"%s\" does not exist in the catalog, and a catalog query cannot read views"
                            .formatted(String.join(".", path))));
    context.columnTypes.putAll(relation.columns());
    return context.read(relation);
  }

  /** A function that gives one column lends it the name of the table. */
  private String function(String name) {
    Calls.Call call = context.calls.call(name);
    boolean isNumbered = context.cursor.take("with", "ordinality");
    String alias = alias().orElse(name);
    String value = call.term().sql();
    String columns =
        switch (call.shape()) {
          case VALUE -> value + " AS " + Quoting.name(alias);
          case VALUES -> "unnest(" + value + ") AS " + Quoting.name(alias);
          case RECORDS -> "unnest(" + value + ", max_depth := 2)";
        };
    String number =
        call.shape() == Functions.Shape.VALUE ? "1" : "generate_subscripts(" + value + ", 1)";
    return "(SELECT "
        + columns
        + (isNumbered ? ", " + number + " AS ordinality)" : ")")
        + as(alias);
  }

  private Optional<String> alias() {
    Cursor in = context.cursor;
    return in.take("as") || in.isAtName() ? Optional.of(in.name()) : Optional.empty();
  }

  private String as(String alias) {
    return " AS " + Quoting.name(alias) + columnNames();
  }
}
