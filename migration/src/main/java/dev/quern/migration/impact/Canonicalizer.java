package dev.quern.migration.impact;

import static java.util.stream.Collectors.toSet;

import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.render.Dialect;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.rewriter.view.WindowColumn;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Puts expressions and sources in a form that can be compared across versions of a view. A join is
 * identified by what it joins and how, so its name does not count.
 */
final class Canonicalizer {
  private final SqlWriter writer;
  private final Map<List<Object>, String> ids = new HashMap<>();

  Canonicalizer(Dialect dialect) {
    this.writer = new SqlWriter(dialect);
  }

  Expr of(MetricView view, Expr expr) {
    return resolve(view.dataset(), expr, List.of());
  }

  /** Returns a set, since the order of conditions does not count. */
  Set<Expr> of(MetricView view, List<Expr> conditions) {
    return conditions.stream().map(condition -> of(view, condition)).collect(toSet());
  }

  Object of(ViewSource source) {
    return source instanceof ViewSource.Query query
        ? List.of(
            query.columns(),
            writer.write(query.relation(), TableName::toString, Instant.EPOCH).text())
        : source.toString();
  }

  /** For a join's condition, {@code own} is the path of that join. Otherwise it is empty. */
  private Expr resolve(Dataset rows, Expr expr, List<String> own) {
    return expr.replace(
        part -> part instanceof SourceColumn column ? resolve(rows, column, own) : null);
  }

  private Expr resolve(Dataset rows, SourceColumn column, List<String> own) {
    for (WindowColumn window : rows.windows()) {
      if (window.column().equals(column)) {
        return resolve(rows, window.window(), own);
      }
    }
    for (Join join : rows.joins()) {
      if (join.path().equals(column.path())) {
        return new SourceColumn(
            List.of(join.path().equals(own) ? "" : id(rows, join)), column.name(), column.type());
      }
    }
    return column;
  }

  private String id(Dataset rows, Join join) {
    List<Object> meaning =
        List.of(
            of(join.source()),
            join.kind() == Join.Kind.ONE_TO_MANY,
            resolve(rows, join.condition(), join.path()));
    return ids.computeIfAbsent(meaning, unseen -> String.valueOf(ids.size()));
  }
}
