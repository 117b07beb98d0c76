package dev.quern.rewriter.calcite;

import static java.util.Objects.requireNonNull;

import dev.quern.rewriter.syntax.Form;
import dev.quern.rewriter.syntax.FormOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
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
  private final Map<String, List<JoinType>> joins = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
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
        for (SqlNode column : columns) {
          joins
              .computeIfAbsent(column.toString(), name -> new ArrayList<>())
              .add(join.getJoinType());
        }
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
          requireNonNull(joins.get(name.getSimple())).stream()
              .anyMatch(kind -> kind == JoinType.RIGHT || kind == JoinType.FULL);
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
    List<JoinType> merging = name.isSimple() ? joins.get(name.getSimple()) : null;
    return merging != null && tablesWith.apply(name.getSimple()).size() == merging.size() + 1;
  }
}
