package dev.quern.rewriter.calcite;

import dev.quern.model.error.Position;
import dev.quern.rewriter.algebra.QueryErrors;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Litmus;

/**
 * Replaces the names of output columns in GROUP BY, HAVING and ORDER BY with their expressions.
 *
 * <p>As in PostgreSQL, a bare name in ORDER BY is first an output column, and elsewhere first an
 * input column. Beyond that, {@code HAVING revenue > 0} finds {@code MEASURE(revenue) AS revenue}.
 */
record OutputAliases(SqlSelect select, Predicate<String> isColumn) {
  void resolve() {
    SqlNodeList groups = select.getGroup();
    if (groups != null) {
      groups.replaceAll(key -> substitute(key, name -> !isColumn.test(name)));
    }
    SqlNode having = select.getHaving();
    if (having != null) {
      select.setHaving(substitute(having, this::meansOutput));
    }
    SqlNodeList order = select.getOrderList();
    if (order != null) {
      order.replaceAll(key -> substitute(key, isBareName(key) ? name -> true : this::meansOutput));
    }
  }

  private static boolean isBareName(SqlNode key) {
    return key instanceof SqlIdentifier
        || (key.isA(EnumSet.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))
            && isBareName(((SqlCall) key).operand(0)));
  }

  private boolean meansOutput(String name) {
    SqlNodeList groups = select.getGroup();
    boolean grouped =
        groups != null
            && groups.stream()
                .filter(SqlIdentifier.class::isInstance)
                .anyMatch(key -> name.equalsIgnoreCase(SqlValidatorUtil.alias(key)));
    return !isColumn.test(name)
        || (!grouped && outputs(name).stream().anyMatch(OutputAliases::aggregates));
  }

  private static boolean aggregates(SqlNode node) {
    return node instanceof SqlCall call
        && !call.isA(SqlKind.QUERY)
        && (call.getOperator().isAggregator()
            || call.getOperandList().stream().anyMatch(OutputAliases::aggregates));
  }

  private List<SqlNode> outputs(String name) {
    return select.getSelectList().stream()
        .filter(item -> name.equalsIgnoreCase(SqlValidatorUtil.alias(item)))
        .<SqlNode>map(SqlUtil::stripAs)
        .toList();
  }

  private SqlNode substitute(SqlNode node, Predicate<String> meansOutput) {
    if (node instanceof SqlIdentifier name
        && name.isSimple()
        && meansOutput.test(name.getSimple())) {
      List<SqlNode> outputs = outputs(name.getSimple());
      if (outputs.stream().anyMatch(other -> !other.equalsDeep(outputs.get(0), Litmus.IGNORE))) {
        SqlParserPos at = name.getParserPosition();
        throw QueryErrors.invalidQuery("More than one output column is named '" + name + "'")
            .at(new Position(at.getLineNum(), at.getColumnNum()));
      }
      return outputs.isEmpty() ? node : outputs.get(0);
    }
    if (node instanceof SqlBasicCall call
        && !call.isA(SqlKind.QUERY)
        && !call.getOperator().isAggregator()) {
      for (int i = 0; i < call.operandCount(); i++) {
        call.setOperand(i, substitute(call.operand(i), meansOutput));
      }
    }
    return node;
  }
}
