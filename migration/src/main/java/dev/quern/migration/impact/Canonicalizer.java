package dev.quern.migration.impact;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.ScopedMeasure;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.render.Dialect;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.rewriter.view.CombinedSource;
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

  /**
   * Returns what the shared dimensions in an expression mean in each part that has them, by the
   * part's name.
   */
  Map<String, List<Expr>> inParts(MetricView view, Expr expr) {
    List<Expr> shared =
        expr.find(SourceColumn.class).stream()
            .filter(column -> column.path().equals(CombinedSource.PATH))
            .map(Expr.class::cast)
            .toList();
    return view.stars().stream()
        .filter(part -> !shared.isEmpty() && CombinedSource.canBind(shared, part))
        .collect(
            toMap(
                MetricView::name,
                part ->
                    shared.stream()
                        .map(column -> of(part, CombinedSource.bind(column, part)))
                        .toList()));
  }

  Object of(ViewSource source) {
    return source instanceof ViewSource.Query query && !query.readsParameter()
        ? List.of(
            query.columns(),
            writer.write(query.relation(), TableName::toString, Instant.EPOCH).text())
        : source.toString();
  }

  /** For a join's condition, {@code own} is the path of that join. Otherwise it is empty. */
  private Expr resolve(Dataset rows, Expr expr, List<String> own) {
    return expr.replace(
        part -> {
          if (part instanceof Call call && call.operator() instanceof Operator.Refusal) {
            // Its reason may quote a line number.
            return Operator.Refusal.of("", call.type());
          }
          if (part instanceof ScopedMeasure scoped) {
            return resolve(rows, scoped);
          }
          if (part instanceof Call call
              && call.operator() instanceof Operator.Refusal
              && call.children().isEmpty()) {
            // Its reason may name a line, which any edit above it moves.
            return Operator.Refusal.of("", call.type());
          }
          return part instanceof SourceColumn column ? resolve(rows, column, own) : null;
        });
  }

  private Expr resolve(Dataset rows, ScopedMeasure scoped) {
    if (scoped.scope() instanceof ScopedMeasure.Home home
        && rows.source() instanceof CombinedSource source) {
      return scoped.with(of(source.part(home.view()).orElseThrow(), scoped.term()));
    }
    // The distance counts, and not how it is spelt.
    ScopedMeasure.Scope scope =
        scoped.scope() instanceof ScopedMeasure.Shift shift
            ? new ScopedMeasure.Shift(shift.time(), shift.moved(), "")
            : scoped.scope();
    return new ScopedMeasure(scope, scoped.term())
        .mapChildren(child -> resolve(rows, child, List.of()));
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
