package dev.quern.migration.conversion;

import static java.util.Objects.requireNonNull;

import dev.quern.migration.imports.Term;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.rewriter.view.JoinCheck;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Queries the data to learn whether join keys are unique, and how many rows lack a match. */
final class JoinProbes {
  private record Key(TableName table, List<Expr> values, List<Expr> conditions) {}

  private final Warehouse warehouse;
  private final Map<Key, List<@Nullable Object>> repeats = new HashMap<>();

  JoinProbes(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  /**
   * Returns values that two of the table's rows share, among those that meet the conditions. The
   * list is empty if the values are unique.
   */
  List<@Nullable Object> repeated(
      ViewSource.Table table, List<Term> values, List<Term> conditions) {
    return repeats.computeIfAbsent(
        new Key(table.table(), unplaced(values), unplaced(conditions)), key -> search(table, key));
  }

  private List<@Nullable Object> search(ViewSource.Table table, Key key) {
    Map<Expr, Field> fields = new LinkedHashMap<>();
    Function<SourceColumn, Field> field =
        column -> fields.computeIfAbsent(column, it -> new Field(column.name(), column.type()));
    UnaryOperator<Expr> bind =
        expr -> expr.replace(part -> part instanceof SourceColumn it ? field.apply(it) : null);
    List<Expr> values = key.values.stream().map(bind).toList();
    List<Expr> conditions =
        Stream.concat(key.conditions.stream().map(bind), values.stream().map(Calls::isNotNull))
            .toList();
    Relation rows = table.read(List.copyOf(fields.values())).filter(conditions);
    List<@Nullable Object> row = firstRow(JoinCheck.repeated(rows, values));
    return row.isEmpty() ? row : row.subList(0, values.size());
  }

  /** Counts, for each condition, the view's rows that fail it. */
  Map<Expr, Long> failing(MetricView view, List<Expr> conditions) {
    Map<Expr, Long> counts = new HashMap<>();
    if (!conditions.isEmpty()) {
      List<Aggregate> formulas =
          conditions.stream()
              .map(it -> Aggregate.ROW_COUNT.where(List.of(Calls.test(Builtin.NOT, it))))
              .toList();
      List<@Nullable Object> row =
          firstRow(MetricQuery.over(view, List.of()).grouping(List.of(), formulas).overSource());
      for (int i = 0; i < conditions.size(); i++) {
        counts.put(conditions.get(i), (Long) requireNonNull(row.get(i)));
      }
    }
    return counts;
  }

  private static List<Expr> unplaced(List<Term> terms) {
    return terms.stream().map(term -> term.moved(path -> List.of()).value()).toList();
  }

  private List<@Nullable Object> firstRow(Relation probe) {
    try (Session session = warehouse.open(Work.background(Work.Purpose.AUDIT, ""))) {
      Map<TableName, Snapshot> tables = new HashMap<>();
      Function<TableName, String> pinned =
          table -> tables.computeIfAbsent(table, session::pinWithoutScan).relation();
      var writer = new SqlWriter(warehouse.connector().dialect());
      String sql = writer.write(probe, pinned, Instant.now()).text();
      try (Rows rows = session.query(sql, probe.types())) {
        var row = rows.next();
        return row == null ? List.of() : Arrays.asList(row);
      }
    }
  }
}
