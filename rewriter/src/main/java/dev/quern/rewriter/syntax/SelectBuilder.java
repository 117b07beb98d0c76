package dev.quern.rewriter.syntax;

import dev.quern.model.error.ErrorCode;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlErrors;
import dev.quern.sql.SqlParser.ExpressionContext;
import dev.quern.sql.SqlParser.GroupByContext;
import dev.quern.sql.SqlParser.GroupItemContext;
import dev.quern.sql.SqlParser.ListContext;
import dev.quern.sql.SqlParser.OrderByContext;
import dev.quern.sql.SqlParser.QueryContext;
import dev.quern.sql.SqlParser.SelectContext;
import dev.quern.sql.SqlParser.SelectItemContext;
import dev.quern.sql.SqlParser.SortItemContext;
import dev.quern.sql.SqlParser.WindowContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Builds one SELECT, with its columns named as PostgreSQL would name them. */
final class SelectBuilder {
  private static final String UNNAMED = "?column?";
  private static final int MAX_GROUPING_SETS = 256;

  private final NodeFactory nodes;
  private final SelectContext select;
  private final ExpressionBuilder expressions;

  SelectBuilder(NodeFactory nodes, Function<QueryContext, SqlNode> queries, SelectContext select) {
    this.nodes = nodes;
    this.select = select;
    Map<String, WindowContext> windows = new HashMap<>();
    select.namedWindow().forEach(each -> windows.put(Quoting.name(each.name()), each.window()));
    this.expressions = new ExpressionBuilder(nodes, queries, windows);
  }

  static SqlSelect only(SqlNode item) {
    return of(new SqlNodeList(List.of(item), item.getParserPosition()), null);
  }

  private static SqlSelect of(SqlNodeList items, @Nullable SqlNodeList keywords) {
    SqlParserPos at = items.getParserPosition();
    return new SqlSelect(
        at, keywords, items, null, null, null, null, null, null, null, null, null, null);
  }

  static SqlSelect everythingFrom(SqlNode query) {
    SqlSelect select = only(SqlIdentifier.star(query.getParserPosition()));
    select.setFrom(query);
    return select;
  }

  SqlSelect build(@Nullable OrderByContext orderBy) {
    if (select.qualify != null) {
      throw SqlErrors.at(
          select.QUALIFY().getSymbol(), ErrorCode.UNSUPPORTED, "QUALIFY is not supported");
    }
    SqlParserPos position = NodeFactory.position(select);
    SqlNodeList items =
        new SqlNodeList(select.selectItem().stream().map(this::item).toList(), position);
    boolean isDistinct = select.DISTINCT() != null && select.distinctKeys == null;
    SqlSelect built =
        of(items, isDistinct ? SqlNodeList.of(SqlSelectKeyword.DISTINCT.symbol(position)) : null);
    if (!select.relation().isEmpty()) {
      built.setFrom(new FromBuilder(nodes, expressions).build(select.relation()));
    }
    built.setWhere(condition(select.where));
    built.setGroupBy(select.groupBy() == null ? null : groupBy(select.groupBy(), items));
    built.setHaving(condition(select.having));
    List<SortItemContext> order = CallBuilder.sortItems(orderBy);
    SqlNodeList keys = expressions.sortKeys(order, position);
    if (select.distinctKeys != null) {
      keys.add(distinctOnRank(order, items));
    }
    built.setOrderBy(keys.isEmpty() ? null : keys);
    return built;
  }

  private SqlNode distinctOnRank(List<SortItemContext> order, SqlNodeList items) {
    ListContext keys = select.distinctKeys;
    Form number =
        new Form.Over(
            new Form.Aggregation("row_number", false, false),
            keys.expression().size(),
            order.stream().map(item -> CallBuilder.direction(item, nodes)).toList(),
            null);
    List<SqlNode> operands =
        Stream.concat(keys.expression().stream(), order.stream().map(SortItemContext::expression))
            .map(key -> outputOrValue(key, items))
            .toList();
    return nodes.form(new Form.DistinctOnRank(), keys, nodes.form(number, keys, operands));
  }

  /** Resolves a key as ORDER BY does: first as the position or the name of an output column. */
  private SqlNode outputOrValue(ExpressionContext written, SqlNodeList items) {
    SqlNode key = expressions.keyOrPosition(written);
    if (key instanceof SqlLiteral literal) {
      int place = literal.intValue(true);
      if (place < 1
          || place > items.size()
          || select.selectItem().stream().limit(place).anyMatch(item -> item.star != null)) {
        throw SqlErrors.invalidQuery(
            written, "With DISTINCT ON, a position must be that of a column written before any *");
      }
      return expressions.visit(select.selectItem(place - 1).expression());
    }
    for (int i = 0; i < items.size(); i++) {
      if (key instanceof SqlIdentifier name
          && name.isSimple()
          && name.getSimple().equalsIgnoreCase(SqlValidatorUtil.alias(items.get(i)))) {
        return expressions.visit(select.selectItem(i).expression());
      }
    }
    return key;
  }

  private @Nullable SqlNode condition(@Nullable ExpressionContext condition) {
    return condition == null ? null : nodes.condition(expressions.visit(condition));
  }

  private SqlNode item(SelectItemContext item) {
    SqlParserPos position = NodeFactory.position(item);
    if (item.star != null) {
      if (item.qualifiedName() == null) {
        return SqlIdentifier.star(position);
      }
      List<String> parts = List.of(Quoting.lastPart(item.qualifiedName()), "");
      return new SqlIdentifier(parts, null, position, List.of(position, position));
    }
    SqlNode value = expressions.visit(item.expression());
    ParserRuleContext alias = item.label() == null ? item.name() : item.label();
    if (alias == null && value instanceof SqlIdentifier) {
      return value;
    }
    SqlIdentifier name =
        alias == null ? new SqlIdentifier(nameOf(value), position) : NodeFactory.identifier(alias);
    return SqlStdOperatorTable.AS.createCall(position, value, name);
  }

  private static String nameOf(SqlNode value) {
    if (value instanceof SqlIdentifier column) {
      return column.names.get(column.names.size() - 1);
    }
    SqlCall call = (SqlCall) value;
    Form form = FormOperator.formOf(call);
    if (form instanceof Form.Over over) {
      return over.function().name();
    }
    if (form instanceof Form.Aggregation aggregation) {
      boolean isMeasure =
          AggregateFunctions.MEASURE.contains(aggregation.name()) && call.operandCount() > 0;
      return isMeasure ? nameOf(call.operand(0)) : aggregation.name();
    }
    // A cast to a type with a size is a call around the plain cast, written in the same place.
    if (form instanceof Form.Scalar
        && call.operandCount() > 0
        && call.operand(0) instanceof SqlCall inner
        && isCast(inner)
        && inner.getParserPosition().equals(call.getParserPosition())) {
      return nameOf(inner);
    }
    if (form instanceof Form.Scalar scalar && Character.isLowerCase(scalar.name().charAt(0))) {
      return scalar.name();
    }
    return isCast(call) ? nameOf(call.operand(0)) : UNNAMED;
  }

  private static boolean isCast(SqlCall call) {
    Form form = FormOperator.formOf(call);
    return form instanceof Form.Cast || form instanceof Form.TryCast;
  }

  private @Nullable SqlNodeList groupBy(GroupByContext groupBy, SqlNodeList items) {
    SqlParserPos position = NodeFactory.position(groupBy);
    if (groupBy.ALL() == null) {
      if (groupingSets(groupBy.groupItem()) > MAX_GROUPING_SETS) {
        throw SqlErrors.at(
            groupBy.getStart(),
            ErrorCode.LIMIT_EXCEEDED,
            "A query has at most " + MAX_GROUPING_SETS + " grouping sets");
      }
      return new SqlNodeList(groupBy.groupItem().stream().map(this::groupItem).toList(), position);
    }
    TreeLimits.requireBounded(items);
    SqlNodeList keys = new SqlNodeList(position);
    for (int i = 0; i < items.size(); i++) {
      if (select.selectItem(i).star != null) {
        throw SqlErrors.unsupported("GROUP BY ALL with *", groupBy);
      }
      SqlNode value = SqlUtil.stripAs(items.get(i));
      if (any(value, SqlIdentifier.class::isInstance) && !any(value, SelectBuilder::spansRows)) {
        keys.add(SqlLiteral.createExactNumeric(String.valueOf(i + 1), position));
      }
    }
    return keys.isEmpty() ? null : keys;
  }

  /** Counts the sets that the items multiply to, in a double so that it cannot overflow. */
  private static double groupingSets(List<GroupItemContext> items) {
    return items.stream().mapToDouble(SelectBuilder::groupingSets).reduce(1, (a, b) -> a * b);
  }

  private static double groupingSets(GroupItemContext item) {
    List<GroupItemContext> members = item.groupItem();
    if (item.SETS() != null) {
      return members.stream().mapToDouble(SelectBuilder::groupingSets).sum();
    }
    double choices = item.CUBE() == null ? members.size() + 1 : Math.pow(2, members.size());
    return choices * groupingSets(members);
  }

  private static boolean spansRows(SqlNode node) {
    return (node instanceof SqlCall call && call.getOperator().isAggregator())
        || FormOperator.formOf(node) instanceof Form.Over;
  }

  /** Looks through an expression, but not into its subqueries. */
  private static boolean any(SqlNode node, Predicate<SqlNode> test) {
    return test.test(node)
        || (node instanceof SqlCall call
            && !call.isA(SqlKind.QUERY)
            && call.getOperandList().stream().anyMatch(operand -> any(operand, test)));
  }

  private SqlNode groupItem(GroupItemContext item) {
    SqlParserPos position = NodeFactory.position(item);
    if (item.single != null) {
      return expressions.keyOrPosition(item.single);
    }
    if (item.groupItem().isEmpty()) {
      return item.expression().isEmpty()
          ? new SqlNodeList(position)
          : SqlStdOperatorTable.ROW.createCall(
              position, item.expression().stream().map(expressions::keyOrPosition).toList());
    }
    SqlOperator sets =
        item.ROLLUP() != null
            ? SqlStdOperatorTable.ROLLUP
            : item.CUBE() != null ? SqlStdOperatorTable.CUBE : SqlStdOperatorTable.GROUPING_SETS;
    return sets.createCall(position, item.groupItem().stream().map(this::groupItem).toList());
  }
}
