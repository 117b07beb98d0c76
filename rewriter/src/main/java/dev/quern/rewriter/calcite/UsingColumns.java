package dev.quern.rewriter.calcite;

import com.google.common.collect.Multimap;
import com.google.common.collect.MultimapBuilder;
import dev.quern.rewriter.syntax.Form;
import dev.quern.rewriter.syntax.FormOperator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Qualifies the columns that a join's USING merges. Calcite does so only in the select list, and
 * finds them ambiguous everywhere else.
 */
final class UsingColumns {
  private final Multimap<String, JoinType> joins =
      MultimapBuilder.treeKeys(String.CASE_INSENSITIVE_ORDER).arrayListValues().build();
  private final Function<String, List<String>> tablesWith;

  /** {@code tablesWith} gives the aliases of the tables that have a column, in order. */
  UsingColumns(@Nullable SqlNode from, Function<String, List<String>> tablesWith) {
    this.tablesWith = tablesWith;
    collect(from);
  }

  private void collect(@Nullable SqlNode from) {
    if (from instanceof SqlJoin join) {
      collect(join.getLeft());
      collect(join.getRight());
      if (join.getCondition() instanceof SqlNodeList columns) {
        columns.forEach(column -> joins.put(column.toString(), join.getJoinType()));
      }
    }
  }

  void qualifyIn(SqlSelect select) {
    if (joins.isEmpty()) {
      return;
    }
    select.getSelectList().replaceAll(this::qualifiedItem);
    Stream.of(select.getGroup(), select.getOrderList())
        .filter(Objects::nonNull)
        .forEach(keys -> keys.replaceAll(this::qualified));
    Optional.ofNullable(select.getWhere()).ifPresent(this::qualified);
    Optional.ofNullable(select.getHaving()).ifPresent(this::qualified);
  }

  private SqlNode qualifiedItem(SqlNode item) {
    if (item instanceof SqlIdentifier name && isMerged(name)) {
      return SqlStdOperatorTable.AS.createCall(name.getParserPosition(), qualified(name), name);
    }
    return qualified(item);
  }

  private SqlNode qualified(SqlNode node) {
    if (node instanceof SqlIdentifier name && isMerged(name)) {
      SqlParserPos at = name.getParserPosition();
      List<SqlNode> sides =
          tablesWith.apply(name.getSimple()).stream()
              .<SqlNode>map(table -> new SqlIdentifier(List.of(table, name.getSimple()), at))
              .toList();
      boolean leftMayBeAbsent =
          joins.get(name.getSimple()).stream().anyMatch(JoinType::generatesNullsOnLeft);
      return leftMayBeAbsent
          ? FormOperator.call(new Form.Scalar("coalesce"), at, sides)
          : sides.get(0);
    }
    if (node instanceof SqlBasicCall call && !call.isA(SqlKind.QUERY)) {
      int operands = call.getKind() == SqlKind.AS ? 1 : call.operandCount();
      for (int i = 0; i < operands; i++) {
        call.setOperand(i, qualified(call.operand(i)));
      }
    }
    return node;
  }

  /** Returns whether USING merges the name. Another table with that column leaves it ambiguous. */
  private boolean isMerged(SqlIdentifier name) {
    int merges = name.isSimple() ? joins.get(name.getSimple()).size() : 0;
    return merges > 0 && tablesWith.apply(name.getSimple()).size() == merges + 1;
  }
}
