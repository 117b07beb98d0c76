package dev.quern.rewriter.syntax;

import dev.quern.model.error.ErrorCode;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.sql.ParseTrees;
import dev.quern.sql.SqlErrors;
import dev.quern.sql.SqlLexer;
import dev.quern.sql.SqlParser.CastContext;
import dev.quern.sql.SqlParser.ConstantContext;
import dev.quern.sql.SqlParser.ExpressionContext;
import dev.quern.sql.SqlParser.NamedQueryContext;
import dev.quern.sql.SqlParser.NestedTermContext;
import dev.quern.sql.SqlParser.OrderByContext;
import dev.quern.sql.SqlParser.PagingContext;
import dev.quern.sql.SqlParser.PostfixCastContext;
import dev.quern.sql.SqlParser.QueryContext;
import dev.quern.sql.SqlParser.QueryTermContext;
import dev.quern.sql.SqlParser.RowContext;
import dev.quern.sql.SqlParser.SelectTermContext;
import dev.quern.sql.SqlParser.SetTermContext;
import dev.quern.sql.SqlParser.ValuesTermContext;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Builds the syntax tree of a query: WITH, set operations, ordering and paging. */
final class QueryBuilder {
  private final NodeFactory nodes;
  private final ExpressionBuilder plainExpressions;

  QueryBuilder(NodeFactory nodes) {
    this.nodes = nodes;
    this.plainExpressions = new ExpressionBuilder(nodes, this::query, Map.of());
  }

  SqlNode expression(ExpressionContext expression) {
    return plainExpressions.visit(expression);
  }

  SqlNode query(QueryContext query) {
    SqlNode body = ordered(query);
    if (query.WITH() == null) {
      return body;
    }
    if (query.RECURSIVE() != null) {
      throw SqlErrors.unsupported("WITH RECURSIVE", query);
    }
    SqlNodeList items = new SqlNodeList(NodeFactory.position(query));
    for (NamedQueryContext named : query.namedQuery()) {
      SqlParserPos position = NodeFactory.position(named);
      items.add(
          new SqlWithItem(
              position,
              NodeFactory.identifier(named.name()),
              named.nameList() == null ? null : FromBuilder.names(named.nameList()),
              query(named.query()),
              SqlLiteral.createBoolean(false, position)));
    }
    return new SqlWith(NodeFactory.position(query), items, body);
  }

  private SqlNode ordered(QueryContext query) {
    if (query.orderBy() == null && query.paging().isEmpty()) {
      return term(query.queryTerm());
    }
    SqlSelect select;
    OrderByContext orderBy = query.orderBy();
    if (distinctOnWithin(query.queryTerm()).orElse(query.queryTerm())
        instanceof SelectTermContext term) {
      select = new SelectBuilder(nodes, this::query, term.select()).build(orderBy);
    } else {
      select = SelectBuilder.everythingFrom(term(query.queryTerm()));
      if (orderBy != null) {
        select.setOrderBy(
            plainExpressions.sortKeys(orderBy.sortItem(), NodeFactory.position(orderBy)));
      }
    }
    query.paging().forEach(paging -> page(select, paging));
    return select;
  }

  /** An ORDER BY after parentheses still chooses the rows that DISTINCT ON keeps. */
  private static Optional<QueryTermContext> distinctOnWithin(QueryTermContext term) {
    if (term instanceof NestedTermContext nested) {
      QueryContext inner = nested.query();
      return inner.WITH() == null && inner.orderBy() == null && inner.paging().isEmpty()
          ? distinctOnWithin(inner.queryTerm())
          : Optional.empty();
    }
    return term instanceof SelectTermContext select && select.select().distinctKeys != null
        ? Optional.of(term)
        : Optional.empty();
  }

  /** Counts reach the planner as the index of a constant, which Calcite leaves alone. */
  private void page(SqlSelect select, PagingContext paging) {
    if (paging.TIES() != null) {
      throw SqlErrors.unsupported("WITH TIES", paging);
    }
    Token count = paging.expression() == null ? null : count(paging.expression());
    if (paging.ALL() != null || (count != null && count.getType() == SqlLexer.NULL)) {
      return;
    }
    int rows = count == null ? nodes.indexOf(Literal.of(1)) : nodes.indexOf(count);
    SqlNode index = new SqlDynamicParam(rows, NodeFactory.position(paging));
    if ((paging.OFFSET() == null ? select.getFetch() : select.getOffset()) != null) {
      throw SqlErrors.at(
          paging.getStart(), ErrorCode.SYNTAX_ERROR, "A query has one LIMIT and one OFFSET");
    }
    if (paging.OFFSET() == null) {
      select.setFetch(index);
    } else {
      select.setOffset(index);
    }
  }

  /** Returns the constant of a row count, without the casts that tools put around it. */
  private static Token count(ParserRuleContext written) {
    ParserRuleContext count = ParseTrees.unwrap(written);
    if (count instanceof PostfixCastContext cast) {
      return count(cast.value());
    } else if (count instanceof CastContext cast) {
      return count(cast.expression());
    } else if (count instanceof ConstantContext constant
        && (constant.NUMBER() != null || constant.PARAMETER() != null || constant.NULL() != null)) {
      return constant.getStart();
    }
    throw SqlErrors.unsupported("A row count that is not a plain number or a parameter", written);
  }

  private SqlNode term(QueryTermContext term) {
    if (term instanceof SelectTermContext select) {
      return new SelectBuilder(nodes, this::query, select.select()).build(null);
    }
    if (term instanceof NestedTermContext nested) {
      return query(nested.query());
    }
    if (term instanceof SetTermContext set) {
      return setOperation(set);
    }
    List<RowContext> rows = ((ValuesTermContext) term).row();
    SqlParserPos at = NodeFactory.position(term);
    SqlNode values =
        SqlStdOperatorTable.VALUES.createCall(at, rows.stream().map(this::row).toList());
    List<SqlNode> columns =
        IntStream.rangeClosed(1, rows.get(0).expression().size())
            .<SqlNode>mapToObj(i -> new SqlIdentifier("column" + i, at))
            .toList();
    return SelectBuilder.everythingFrom(
        FromBuilder.aliased(at, values, new SqlIdentifier("*VALUES*", at), columns));
  }

  private SqlNode row(RowContext row) {
    return SqlStdOperatorTable.ROW.createCall(
        NodeFactory.position(row), plainExpressions.all(row.expression()));
  }

  private SqlNode setOperation(SetTermContext last) {
    SqlOperator operator = setOperator(last);
    Deque<QueryTermContext> terms = new ArrayDeque<>(last.queryTerm());
    while (operator.getKind() == SqlKind.UNION
        && terms.getFirst() instanceof SetTermContext before
        && setOperator(before).equals(operator)) {
      terms.removeFirst();
      terms.addFirst(before.queryTerm(1));
      terms.addFirst(before.queryTerm(0));
    }
    return TreeLimits.chain(
        terms.stream().map(this::term).toList(),
        (left, right) -> operator.createCall(NodeFactory.position(last), left, right));
  }

  private static SqlOperator setOperator(SetTermContext set) {
    boolean all = set.ALL() != null;
    return switch (set.operator.getType()) {
      case SqlLexer.UNION -> all ? SqlStdOperatorTable.UNION_ALL : SqlStdOperatorTable.UNION;
      case SqlLexer.EXCEPT -> all ? SqlStdOperatorTable.EXCEPT_ALL : SqlStdOperatorTable.EXCEPT;
      default -> all ? SqlStdOperatorTable.INTERSECT_ALL : SqlStdOperatorTable.INTERSECT;
    };
  }
}
