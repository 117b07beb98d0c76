package dev.quern.rewriter.syntax;

import dev.quern.rewriter.function.GenerateSeries;
import dev.quern.rewriter.syntax.SqlGrammarParser.AliasContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.JoinContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.JoinKindContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.NameContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.NameListContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.QueryContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.RelationContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.TableContext;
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
  private final Nodes nodes;
  private final Function<QueryContext, SqlNode> queries;
  private final ExpressionBuilder expressions;

  FromBuilder(Nodes nodes, Function<QueryContext, SqlNode> queries, ExpressionBuilder expressions) {
    this.nodes = nodes;
    this.queries = queries;
    this.expressions = expressions;
  }

  static SqlNodeList names(NameListContext list) {
    return new SqlNodeList(
        list.name().stream().map(Nodes::identifier).toList(), Nodes.position(list));
  }

  SqlNode build(List<RelationContext> relations) {
    SqlNode from = relation(relations.get(0));
    for (RelationContext next : relations.subList(1, relations.size())) {
      SqlParserPos at = Nodes.position(next);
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
      SqlParserPos at = Nodes.position(join);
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
              table(join.table()),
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

  /** As a SELECT of the call, whose column takes the table's name unless it has its own. */
  private SqlNode series(TableContext table) {
    String function = String.join(".", Nodes.parts(table.qualifiedName()));
    if (!function.replaceFirst("^pg_catalog\\.", "").equals(GenerateSeries.FUNCTION)) {
      throw Nodes.unsupported("Reading from a function such as " + function + "()", table);
    }
    SqlParserPos at = Nodes.position(table);
    AliasContext alias = table.alias();
    SqlIdentifier name =
        alias == null
            ? new SqlIdentifier(GenerateSeries.FUNCTION, at)
            : Nodes.identifier(alias.name());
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
    if (table.relation() != null) {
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
      operands.add(Nodes.identifier(alias.name()));
      if (alias.nameList() != null) {
        operands.addAll(names(alias.nameList()));
      }
    } else if (table.query() == null) {
      List<NameContext> parts = table.qualifiedName().name();
      operands.add(Nodes.identifier(parts.get(parts.size() - 1)));
    }
    return operands.size() == 1
        ? operands.get(0)
        : SqlStdOperatorTable.AS.createCall(Nodes.position(table), operands);
  }
}
