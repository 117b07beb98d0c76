package dev.quern.rewriter.syntax;

import dev.quern.rewriter.function.GenerateSeries;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlErrors;
import dev.quern.sql.SqlParser.AliasContext;
import dev.quern.sql.SqlParser.JoinContext;
import dev.quern.sql.SqlParser.JoinKindContext;
import dev.quern.sql.SqlParser.NameContext;
import dev.quern.sql.SqlParser.NameListContext;
import dev.quern.sql.SqlParser.QueryContext;
import dev.quern.sql.SqlParser.RelationContext;
import dev.quern.sql.SqlParser.TableContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Builds a FROM clause. */
final class FromBuilder {
  private final NodeFactory nodes;
  private final Function<QueryContext, SqlNode> queries;
  private final ExpressionBuilder expressions;

  FromBuilder(
      NodeFactory nodes, Function<QueryContext, SqlNode> queries, ExpressionBuilder expressions) {
    this.nodes = nodes;
    this.queries = queries;
    this.expressions = expressions;
  }

  static SqlNodeList names(NameListContext list) {
    return new SqlNodeList(
        list.name().stream().map(NodeFactory::identifier).toList(), NodeFactory.position(list));
  }

  SqlNode build(List<RelationContext> relations) {
    SqlNode from = relation(relations.get(0));
    for (RelationContext next : relations.subList(1, relations.size())) {
      SqlParserPos at = NodeFactory.position(next);
      from =
          new SqlJoin(
              at,
              from,
              SqlLiteral.createBoolean(false, at),
              JoinType.CROSS.symbol(at),
              relation(next),
              JoinConditionType.NONE.symbol(at),
              null);
    }
    return from;
  }

  private SqlNode relation(RelationContext relation) {
    SqlNode left = table(relation.table());
    for (JoinContext join : relation.join()) {
      SqlParserPos at = NodeFactory.position(join);
      JoinConditionType conditionType = JoinConditionType.NONE;
      SqlNode condition = null;
      if (join.ON() != null) {
        conditionType = JoinConditionType.ON;
        condition = nodes.condition(expressions.visit(join.expression()));
      } else if (join.USING() != null) {
        conditionType = JoinConditionType.USING;
        condition = names(join.nameList());
      }
      left =
          new SqlJoin(
              at,
              left,
              SqlLiteral.createBoolean(join.NATURAL() != null, at),
              kind(join).symbol(at),
              join.table() == null ? relation(join.relation()) : table(join.table()),
              conditionType.symbol(at),
              condition);
    }
    return left;
  }

  private static JoinType kind(JoinContext join) {
    JoinKindContext kind = join.joinKind();
    if (kind == null) {
      return JoinType.CROSS;
    }
    return kind.getChildCount() == 0
        ? JoinType.INNER
        : JoinType.valueOf(kind.getChild(0).getText().toUpperCase(Locale.ROOT));
  }

  /** Builds a SELECT of the call. Its column takes the table's name unless it has its own. */
  private SqlNode series(TableContext table) {
    String function = String.join(".", Quoting.parts(table.qualifiedName()));
    if (!CallBuilder.functionName(table.qualifiedName()).equals(GenerateSeries.FUNCTION)) {
      throw SqlErrors.unsupported("Reading from a function such as " + function + "()", table);
    }
    SqlParserPos at = NodeFactory.position(table);
    AliasContext alias = table.alias();
    SqlIdentifier name =
        alias == null
            ? new SqlIdentifier(GenerateSeries.FUNCTION, at)
            : NodeFactory.identifier(alias.name());
    List<SqlNode> operands = new ArrayList<>();
    operands.add(
        SelectBuilder.only(
            nodes.call(GenerateSeries.FUNCTION, table, expressions.all(table.expression()))));
    operands.add(name);
    operands.addAll(
        alias == null || alias.nameList() == null
            ? List.of(name.clone(at))
            : names(alias.nameList()));
    return SqlStdOperatorTable.AS.createCall(at, operands);
  }

  private SqlNode table(TableContext table) {
    if (table.LATERAL() != null || table.ONLY() != null) {
      throw SqlErrors.unsupported(table.getStart().getText().toUpperCase(Locale.ROOT), table);
    }
    if (table.ORDINALITY() != null) {
      throw SqlErrors.unsupported("WITH ORDINALITY", table);
    }
    if (table.relation() != null) {
      if (table.alias() != null) {
        throw SqlErrors.unsupported("An alias for a join", table.alias());
      }
      return relation(table.relation());
    }
    if (table.arguments != null) {
      return series(table);
    }
    List<SqlNode> operands = new ArrayList<>();
    operands.add(
        table.query() == null ? nodes.table(table.qualifiedName()) : queries.apply(table.query()));
    AliasContext alias = table.alias();
    if (alias != null) {
      operands.add(NodeFactory.identifier(alias.name()));
      if (alias.nameList() != null) {
        operands.addAll(names(alias.nameList()));
      }
    } else if (table.query() == null) {
      List<NameContext> parts = table.qualifiedName().name();
      operands.add(NodeFactory.identifier(parts.get(parts.size() - 1)));
    }
    return operands.size() == 1
        ? operands.get(0)
        : SqlStdOperatorTable.AS.createCall(NodeFactory.position(table), operands);
  }
}
