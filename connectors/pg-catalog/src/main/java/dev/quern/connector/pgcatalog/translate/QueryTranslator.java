package dev.quern.connector.pgcatalog.translate;

import static java.util.stream.Collectors.joining;

import dev.quern.bi.catalog.tables.PgQuoting;
import dev.quern.bi.catalog.tables.SystemType;
import dev.quern.bi.type.PgType;
import dev.quern.sql.ParseTrees;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlParser.ExpressionContext;
import dev.quern.sql.SqlParser.FieldContext;
import dev.quern.sql.SqlParser.GroupByContext;
import dev.quern.sql.SqlParser.GroupItemContext;
import dev.quern.sql.SqlParser.NamedQueryContext;
import dev.quern.sql.SqlParser.NestedTermContext;
import dev.quern.sql.SqlParser.OrderByContext;
import dev.quern.sql.SqlParser.PagingContext;
import dev.quern.sql.SqlParser.QualifiedNameContext;
import dev.quern.sql.SqlParser.QueryContext;
import dev.quern.sql.SqlParser.QueryTermContext;
import dev.quern.sql.SqlParser.RowContext;
import dev.quern.sql.SqlParser.SelectContext;
import dev.quern.sql.SqlParser.SelectItemContext;
import dev.quern.sql.SqlParser.SelectTermContext;
import dev.quern.sql.SqlParser.SetTermContext;
import dev.quern.sql.SqlParser.SortItemContext;
import dev.quern.sql.SqlParser.ValuesTermContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Translates SELECT, VALUES, WITH and set operations. */
record QueryTranslator(TranslationContext context) {
  /** DuckDB takes twice as long to plan for each further level, and cannot be interrupted. */
  private static final int DEEPEST = 20;

  private static final String STAR = "*";

  /** A translated query, and those of its columns that come before the first {@code *}. */
  record Selection(String sql, List<Fragment> columns) {
    Fragment first() {
      return columns.isEmpty() ? Fragment.of("") : columns.get(0);
    }
  }

  Selection query(QueryContext query) {
    var sql = new StringBuilder();
    if (query.WITH() != null) {
      sql.append(query.RECURSIVE() == null ? "WITH " : "WITH RECURSIVE ");
      sql.append(query.namedQuery().stream().map(this::commonTable).collect(joining(", ")))
          .append(' ');
    }
    Selection body = term(query.queryTerm());
    sql.append(body.sql()).append(orderBy(query.orderBy()));
    query.paging().forEach(paging -> sql.append(paging(paging)));
    return new Selection(sql.toString(), body.columns());
  }

  /** Translates a query, and puts it in parentheses. */
  Selection subquery(QueryContext query) {
    if (++context.subqueryDepth > DEEPEST) {
      throw CatalogErrors.tooDeep();
    }
    Selection inner = query(query);
    context.subqueryDepth--;
    return new Selection("(" + inner.sql() + ")", inner.columns());
  }

  String orderBy(@Nullable OrderByContext order) {
    return order == null
        ? ""
        : " ORDER BY " + order.sortItem().stream().map(this::sortKey).collect(joining(", "));
  }

  /** NULL is the largest value in PostgreSQL, but DuckDB sorts it last in both directions. */
  String sortKey(SortItemContext item) {
    boolean descends = item.DESC() != null;
    boolean nullsFirst = item.NULLS() == null ? descends : item.FIRST() != null;
    return context.sql(item.expression())
        + (descends ? " DESC" : "")
        + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
  }

  static Optional<String> alias(SelectItemContext item) {
    ParserRuleContext alias = item.label() == null ? item.name() : item.label();
    return Optional.ofNullable(alias).map(Quoting::name);
  }

  private String commonTable(NamedQueryContext common) {
    String name = Quoting.name(common.name());
    context.commonTables.add(name);
    return TableTranslator.commonTableName(name)
        + TableTranslator.columnNames(common.nameList())
        + " AS "
        + context.tables.derived(common.query());
  }

  private Selection term(QueryTermContext term) {
    if (term instanceof SetTermContext set) {
      return setOperations(set);
    } else if (term instanceof NestedTermContext nested) {
      return subquery(nested.query());
    } else if (term instanceof ValuesTermContext values) {
      return values(values.row());
    }
    return select(((SelectTermContext) term).select());
  }

  /** Walks a chain of them in a loop, since tools write thousands. */
  private Selection setOperations(SetTermContext last) {
    Deque<SetTermContext> chain = new ArrayDeque<>(List.of(last));
    while (chain.getFirst().queryTerm(0) instanceof SetTermContext before) {
      chain.addFirst(before);
    }
    Selection first = term(chain.getFirst().queryTerm(0));
    var sql = new StringBuilder(first.sql());
    List<Fragment> columns = new ArrayList<>(first.columns());
    for (SetTermContext set : chain) {
      Selection other = term(set.queryTerm(1));
      sql.append(" " + set.operator.getText() + (set.ALL() == null ? " " : " ALL ") + other.sql());
      for (int i = 0; i < columns.size(); i++) {
        Fragment theirs = i < other.columns().size() ? other.columns().get(i) : Fragment.of("");
        columns.set(i, columns.get(i).typed(Fragment.commonType(List.of(columns.get(i), theirs))));
      }
    }
    return new Selection(sql.toString(), columns);
  }

  private Selection values(List<RowContext> rows) {
    String values =
        rows.stream().map(row -> "(" + list(row.expression()) + ")").collect(joining(", "));
    String names =
        IntStream.rangeClosed(1, rows.get(0).expression().size())
            .mapToObj(i -> "column" + i)
            .collect(joining(", "));
    return new Selection(
        "SELECT * FROM (VALUES %s) AS \"values\"(%s)".formatted(values, names), List.of());
  }

  /** Translates FROM first, since it gives the types of the columns. */
  private Selection select(SelectContext select) {
    if (select.WINDOW() != null) {
      throw context.unsupported("A named window", select.namedWindow(0));
    } else if (select.qualify != null) {
      throw context.unsupported("QUALIFY", select.qualify);
    }
    String from = select.relation().stream().map(context.tables::relation).collect(joining(", "));
    var sql = new StringBuilder(select.DISTINCT() == null ? "SELECT " : "SELECT DISTINCT ");
    if (select.distinctKeys != null) {
      sql.append("ON (").append(list(select.distinctKeys.expression())).append(") ");
    }
    List<Fragment> items = select.selectItem().stream().map(this::item).toList();
    sql.append(items.stream().map(QueryTranslator::aliased).collect(joining(", ")));
    sql.append(from.isEmpty() ? "" : " FROM " + from);
    sql.append(select.where == null ? "" : " WHERE " + context.sql(select.where));
    sql.append(select.groupBy() == null ? "" : " GROUP BY " + groupBy(select.groupBy()));
    sql.append(select.having == null ? "" : " HAVING " + context.sql(select.having));
    return new Selection(sql.toString(), items.stream().takeWhile(item -> !isStar(item)).toList());
  }

  private Fragment item(SelectItemContext item) {
    if (item.star != null) {
      QualifiedNameContext table = item.qualifiedName();
      return Fragment.of(
          table == null ? STAR : PgQuoting.name(Quoting.lastPart(table)) + "." + STAR);
    }
    Fragment value = context.translate(item.expression());
    if (ParseTrees.unwrap(item.expression()) instanceof FieldContext field
        && field.STAR() != null) {
      return Fragment.of(value.sql() + "." + STAR);
    }
    return alias(item).map(value::named).orElse(value);
  }

  private static String aliased(Fragment item) {
    return isStar(item) ? item.sql() : item.sql() + " AS " + PgQuoting.name(item.name());
  }

  private static boolean isStar(Fragment item) {
    return item.sql().endsWith(STAR);
  }

  private String groupBy(GroupByContext groupBy) {
    if (groupBy.ALL() != null) {
      throw context.unsupported("GROUP BY ALL", groupBy);
    }
    return groupBy.groupItem().stream().map(this::groupItem).collect(joining(", "));
  }

  private String groupItem(GroupItemContext item) {
    if (!item.groupItem().isEmpty()) {
      throw context.unsupported("A grouping set", item);
    }
    return item.single != null ? list(item.expression()) : "(" + list(item.expression()) + ")";
  }

  private String paging(PagingContext paging) {
    if (paging.TIES() != null) {
      throw context.unsupported("WITH TIES", paging);
    }
    Fragment count = paging.ALL() != null ? Fragment.NULL : Fragment.of("1");
    if (paging.expression() != null) {
      count = context.translate(paging.expression());
    }
    return (paging.OFFSET() != null ? " OFFSET " : " LIMIT ")
        + context.casts.cast(count, SystemType.of(PgType.INT8)).sql();
  }

  private String list(List<ExpressionContext> expressions) {
    return Fragment.joined(context.translate(expressions));
  }
}
