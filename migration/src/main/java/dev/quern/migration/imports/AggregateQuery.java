package dev.quern.migration.imports;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Catalog;
import dev.quern.rewriter.algebra.SortKey;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.warehouse.NativeSql;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One aggregation over joined tables, with its subqueries and aliases resolved away. The path of
 * each {@link SourceColumn} in it is that of one of its tables.
 *
 * @param conditions the conditions of WHERE and of inner joins, which mean the same
 * @param groups the grouping expressions, including those that it does not select
 */
public record AggregateQuery(
    List<Table> tables,
    List<Term> conditions,
    List<Term> groups,
    List<Output> outputs,
    List<Term> having,
    List<Ordering> order,
    OptionalLong limit,
    long offset) {

  /**
   * One mention of a table.
   *
   * @param leftJoinOn empty unless it is left joined
   */
  public record Table(List<String> path, ViewSource.Table source, List<Term> leftJoinOn) {
    public boolean isLeftJoined() {
      return !leftJoinOn.isEmpty();
    }
  }

  /** A column of the result. It has no name if the query gives it none. */
  public record Output(@Nullable String name, Term term) {}

  /** A key of ORDER BY. */
  public record Ordering(Term term, SortKey.Direction direction) {}

  /**
   * Reads a SELECT in the warehouse's own dialect. Sample values stand in for its parameters.
   *
   * @throws QuernException with the reason, if it is not such a query or cannot be restated exactly
   */
  public static AggregateQuery read(
      String sql, int parameters, Catalog catalog, NativeSql nativeSql, ZoneId zone) {
    try {
      return new QueryFlattener(sql, parameters, catalog, nativeSql, zone).query();
    } catch (QuernException refusal) {
      throw ForeignAggregates.explain(refusal, sql, catalog);
    } catch (StackOverflowError e) {
      throw new QuernException(ErrorCode.LIMIT_EXCEEDED, "The query nests too deeply", e);
    }
  }

  /** Returns the error for a query that cannot be converted. */
  public static QuernException refusal(String reason) {
    return new QuernException(ErrorCode.UNSUPPORTED, reason);
  }

  /** Returns this query with other paths for its tables, such as those of a view's joins. */
  public AggregateQuery moved(UnaryOperator<List<String>> paths) {
    UnaryOperator<List<Term>> move = terms -> terms.stream().map(it -> it.moved(paths)).toList();
    return new AggregateQuery(
        tables.stream()
            .map(it -> new Table(paths.apply(it.path), it.source, move.apply(it.leftJoinOn)))
            .toList(),
        move.apply(conditions),
        move.apply(groups),
        outputs.stream().map(it -> new Output(it.name, it.term.moved(paths))).toList(),
        move.apply(having),
        order.stream().map(it -> new Ordering(it.term.moved(paths), it.direction)).toList(),
        limit,
        offset);
  }

  public List<Term> outputTerms() {
    return outputs.stream().map(Output::term).toList();
  }

  public AggregateQuery where(List<Term> others) {
    return new AggregateQuery(tables, others, groups, outputs, having, order, limit, offset);
  }

  /** Returns this query with other names for its first columns. */
  public AggregateQuery named(List<String> names) {
    List<Output> renamed = new ArrayList<>(outputs);
    for (int i = 0; i < Math.min(names.size(), outputs.size()); i++) {
      renamed.set(i, new Output(names.get(i), outputs.get(i).term));
    }
    return new AggregateQuery(tables, conditions, groups, renamed, having, order, limit, offset);
  }
}
