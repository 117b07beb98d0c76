package dev.quern.rewriter.syntax;

import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.function.GenerateSeries;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlErrors;
import dev.quern.sql.SqlLexer;
import dev.quern.sql.SqlParser.AliasContext;
import dev.quern.sql.SqlParser.JoinContext;
import dev.quern.sql.SqlParser.JoinKindContext;
import dev.quern.sql.SqlParser.NameContext;
import dev.quern.sql.SqlParser.NameListContext;
import dev.quern.sql.SqlParser.RelationContext;
import dev.quern.sql.SqlParser.TableContext;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds a FROM clause. */
final class FromBuilder {
  private final NodeFactory nodes;

  private final ExpressionBuilder expressions;

  FromBuilder(NodeFactory nodes, ExpressionBuilder expressions) {
    this.nodes = nodes;

    this.expressions = expressions;
  }

  static SqlNodeList names(NameListContext list) {
    return new SqlNodeList(
        list.name().stream().map(NodeFactory::identifier).toList(), NodeFactory.position(list));
  }

  SqlNode build(List<RelationContext> relations) {
    SqlNode from = relation(relations.get(0));
    for (RelationContext next : relations.subList(1, relations.size())) {
      from = join(next, from, JoinType.CROSS, relation(next), null);
    }
    return from;
  }

  private SqlNode relation(RelationContext relation) {
    SqlNode left = table(relation.table());
    for (JoinContext join : relation.join()) {
      SqlNode condition = null;
      if (join.ON() != null) {
        condition = nodes.condition(expressions.visit(join.expression()));
      } else if (join.USING() != null) {
        condition = names(join.nameList());
      }
      SqlNode right = join.table() == null ? relation(join.relation()) : table(join.table());
      left = join(join, left, kind(join), right, condition);
    }
    return left;
  }

  private static SqlJoin join(
      ParserRuleContext written,
      SqlNode left,
      JoinType kind,
      SqlNode right,
      @Nullable SqlNode condition) {
    SqlParserPos at = NodeFactory.position(written);
    SqlLiteral natural =
        SqlLiteral.createBoolean(written.getToken(SqlLexer.NATURAL, 0) != null, at);
    JoinConditionType type =
        condition == null
            ? JoinConditionType.NONE
            : condition instanceof SqlNodeList ? JoinConditionType.USING : JoinConditionType.ON;
    return new SqlJoin(at, left, natural, kind.symbol(at), right, type.symbol(at), condition);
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
    List<Argument> arguments = arguments(table);
    if (arguments.stream().anyMatch(argument -> argument.name() != null)) {
      throw SqlErrors.unsupported("A named argument of " + GenerateSeries.FUNCTION, table);
    }
    SqlParserPos at = NodeFactory.position(table);
    AliasContext alias = table.alias();
    SqlIdentifier name =
        alias == null
            ? new SqlIdentifier(GenerateSeries.FUNCTION, at)
            : NodeFactory.identifier(alias.name());
    List<SqlNode> columns =
        alias == null || alias.nameList() == null
            ? List.of(name.clone(at))
            : names(alias.nameList());
    SqlNode call =
        nodes.call(
            GenerateSeries.FUNCTION, table, arguments.stream().map(Argument::value).toList());
    return aliased(at, SelectBuilder.only(call), name, columns);
  }

  private List<Argument> arguments(TableContext table) {
    return table.tableArgument().stream()
        .map(
            each ->
                new Argument(
                    each.name() == null ? null : Quoting.name(each.name()),
                    expressions.visit(each.expression())))
        .toList();
  }

  static SqlNode aliased(SqlParserPos at, SqlNode rows, SqlNode name, List<SqlNode> columns) {
    return SqlStdOperatorTable.AS.createCall(at, MoreLists.concat(List.of(rows, name), columns));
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
    if (table.arguments != null
        && CallBuilder.functionName(table.qualifiedName()).equals(GenerateSeries.FUNCTION)) {
      return series(table);
    }
    SqlNode rows =
        table.query() != null
            ? expressions.query(table.query())
            : table.arguments == null
                ? nodes.table(table.qualifiedName())
                : nodes.table(table.qualifiedName(), arguments(table));
    AliasContext alias = table.alias();
    if (alias == null && table.query() != null) {
      return rows;
    }
    List<NameContext> parts = alias == null ? table.qualifiedName().name() : List.of(alias.name());
    SqlNode name = NodeFactory.identifier(parts.get(parts.size() - 1));
    List<SqlNode> columns =
        alias == null || alias.nameList() == null ? List.of() : names(alias.nameList());
    return aliased(NodeFactory.position(table), rows, name, columns);
  }
}
