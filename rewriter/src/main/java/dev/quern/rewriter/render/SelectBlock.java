package dev.quern.rewriter.render;

import static java.util.Objects.requireNonNull;

import dev.quern.rewriter.algebra.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One SELECT under construction. Steps are added to it for as long as SQL's order allows. */
final class SelectBlock {
  private static final Pattern CONSTANT = Pattern.compile("\\d+|TRUE|FALSE|'.*'", Pattern.DOTALL);

  final String from;
  final List<String> where = new ArrayList<>();
  final List<String> having = new ArrayList<>();

  /** The SQL for each field that the next step may use. */
  Map<Field, String> columns;

  @Nullable List<String> groupBy;
  List<String> orderBy = List.of();
  String limit = "";
  boolean isJoin;
  boolean hasComputedColumns;
  boolean hasWindows;

  /** A random column must not be repeated in the text, where it would be drawn twice. */
  boolean hasRandomColumns;

  SelectBlock(String from, Map<Field, String> columns) {
    this.from = from;
    this.columns = columns;
  }

  /** Returns whether a filter, a window or an aggregate added now would see the right rows. */
  boolean isOpen() {
    return limit.isEmpty() && !hasWindows && !hasRandomColumns;
  }

  boolean isBareFrom() {
    return !from.isEmpty()
        && where.isEmpty()
        && groupBy == null
        && orderBy.isEmpty()
        && limit.isEmpty()
        && !hasComputedColumns;
  }

  /** Casts a bare constant, which GROUP BY and ORDER BY would read as a position, or refuse. */
  static String key(String sql, String typeName) {
    return CONSTANT.matcher(sql).matches() ? "CAST(" + sql + " AS " + typeName + ")" : sql;
  }

  String toSql(List<Field> outputs) {
    StringBuilder sql = new StringBuilder("SELECT ");
    for (int i = 0; i < outputs.size(); i++) {
      sql.append(i == 0 ? "" : ", ").append(requireNonNull(columns.get(outputs.get(i))));
      sql.append(" AS ").append(SqlWriter.columnName(i));
    }
    sql.append(outputs.isEmpty() ? "1 AS c0" : "").append(from.isEmpty() ? "" : " FROM " + from);
    clause(sql, " WHERE ", " AND ", where);
    if (groupBy != null) {
      clause(sql, " GROUP BY ", ", ", groupBy.isEmpty() ? List.of("()") : groupBy);
    }
    clause(sql, " HAVING ", " AND ", having);
    clause(sql, " ORDER BY ", ", ", orderBy);
    return sql.append(limit).toString();
  }

  private static void clause(
      StringBuilder sql, String keyword, String separator, List<String> parts) {
    if (!parts.isEmpty()) {
      sql.append(keyword).append(String.join(separator, parts));
    }
  }
}
