package dev.quern.bi.catalog.translate;

import dev.quern.bi.catalog.tables.Quoting;
import dev.quern.bi.catalog.tables.SystemType;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.PgType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Translates SELECT, VALUES, WITH and set operations. */
record Queries(Context context) {
  /** DuckDB takes twice as long to plan for each further level, and cannot be interrupted. */
  private static final int DEEPEST = 20;

  /** {@code columns} are those before the first {@code *}. */
  record Selection(String sql, List<Term> columns) {
    Term first() {
      return columns.isEmpty() ? Term.of("") : columns.get(0);
    }
  }

  private static final String STAR = "*";

  Selection query() {
    Cursor in = context.cursor;
    var sql = new StringBuilder();
    if (in.take("with")) {
      sql.append("WITH ").append(in.takeAny("recursive")).append(' ');
      sql.append(String.join(", ", in.list(this::commonTable))).append(' ');
    }
    Selection selection = branch();
    sql.append(selection.sql());
    List<Term> columns = new ArrayList<>(selection.columns());
    while (in.isAtAny("union", "intersect", "except")) {
      sql.append(' ').append(in.next().value()).append(' ').append(in.takeAny("all", "distinct"));
      Selection other = branch();
      sql.append(' ').append(other.sql());
      for (int i = 0; i < columns.size(); i++) {
        Term theirs = i < other.columns().size() ? other.columns().get(i) : Term.of("");
        columns.set(i, columns.get(i).typed(Term.commonType(List.of(columns.get(i), theirs))));
      }
    }
    return new Selection(sql + orderBy() + limits(), columns);
  }

  /** A query in parentheses, with them. */
  Selection subquery() {
    if (++context.subqueryDepth > DEEPEST) {
      throw new PgException(
          SqlState.PROGRAM_LIMIT_EXCEEDED, "the catalog query is nested too deeply");
    }
    Selection inner = context.cursor.parenthesized(this::query);
    context.subqueryDepth--;
    return new Selection("(" + inner.sql() + ")", inner.columns());
  }

  /** Empty if there is none. */
  String orderBy() {
    Cursor in = context.cursor;
    return in.take("order", "by") ? " ORDER BY " + String.join(", ", in.list(this::sortKey)) : "";
  }

  private String sortKey() {
    Cursor in = context.cursor;
    String key = context.expression().sql();
    String direction = in.takeAny("asc", "desc");
    String nulls =
        in.take("nulls")
            ? in.takeAny("first", "last")
            : direction.equals("desc") ? "first" : "last";
    return key + " " + direction + " NULLS " + nulls;
  }

  private String commonTable() {
    Cursor in = context.cursor;
    String name = in.name();
    context.commonTables.add(name);
    String columns = context.tables.columnNames();
    in.expect("as");
    in.take("not");
    in.take("materialized");
    return Tables.commonTableName(name) + columns + " AS " + context.tables.derived().sql();
  }

  private Selection branch() {
    Cursor in = context.cursor;
    if (in.isAt("(")) {
      return subquery();
    } else if (in.take("values")) {
      List<List<Term>> rows = in.list(() -> in.parenthesized(() -> in.list(context::expression)));
      return new Selection(
          "SELECT * FROM (VALUES %s) AS \"values\"(%s)"
              .formatted(
                  rows.stream()
                      .map(row -> "(" + Term.joined(row) + ")")
                      .collect(Collectors.joining(", ")),
                  IntStream.rangeClosed(1, rows.get(0).size())
                      .mapToObj(i -> "column" + i)
                      .collect(Collectors.joining(", "))),
          List.of());
    }
    in.expect("select");
    return select();
  }

  /** Reads FROM first, since it gives the types of the columns. */
  private Selection select() {
    Cursor in = context.cursor;
    int start = in.position();
    String from = skipToFrom() ? " FROM " + String.join(", ", in.list(context.tables::joined)) : "";
    int end = in.position();
    in.moveTo(start);
    var sql = new StringBuilder("SELECT ");
    if (in.take("distinct", "on")) {
      sql.append("DISTINCT ON (").append(in.parenthesized(this::expressions)).append(") ");
    } else {
      sql.append(in.takeAny("distinct", "all")).append(' ');
    }
    List<Term> items = in.list(this::item);
    if (!from.isEmpty()) {
      in.expect("from");
      in.moveTo(end);
    }
    sql.append(
            items.stream()
                .map(
                    item ->
                        isStar(item) ? item.sql() : item.sql() + " AS " + Quoting.name(item.name()))
                .collect(Collectors.joining(", ")))
        .append(from);
    sql.append(in.take("where") ? " WHERE " + context.expression().sql() : "");
    sql.append(in.take("group", "by") ? " GROUP BY " + expressions() : "");
    sql.append(in.take("having") ? " HAVING " + context.expression().sql() : "");
    return new Selection(sql.toString(), items.stream().takeWhile(item -> !isStar(item)).toList());
  }

  private boolean skipToFrom() {
    Cursor in = context.cursor;
    while (!in.isAtEnd() && !in.isAtAny(")", "union", "intersect", "except")) {
      if (in.take("from")) {
        return true;
      } else if (!in.take("distinct", "from")) {
        in.takeAny("as", ".");
        in.skip();
      }
    }
    return false;
  }

  private Term item() {
    Cursor in = context.cursor;
    if (in.take(STAR)) {
      return Term.of(STAR);
    }
    Term term = context.expression();
    if (in.take(".", STAR)) {
      return Term.of(term.sql() + "." + STAR);
    }
    return in.take("as") || in.isAtName() ? term.named(in.name()) : term;
  }

  private static boolean isStar(Term item) {
    return item.sql().endsWith(STAR);
  }

  String expressions() {
    return Term.joined(context.cursor.list(context::expression));
  }

  private String limits() {
    Cursor in = context.cursor;
    var sql = new StringBuilder();
    while (in.isAtAny("limit", "offset", "fetch")) {
      String clause = in.next().is("offset") ? " OFFSET " : " LIMIT ";
      in.takeAny("first", "next");
      Term count =
          in.take("all")
              ? Term.NULL
              : in.isAtAny("row", "rows") ? Term.of("1") : context.expression();
      sql.append(clause).append(context.casts.cast(count, SystemType.of(PgType.INT8)).sql());
      in.takeAny("row", "rows");
      in.take("only");
    }
    return sql.toString();
  }
}
