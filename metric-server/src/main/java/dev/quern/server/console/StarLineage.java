package dev.quern.server.console;

import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.ScopedMeasure;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.view.CombinedSource;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewColumn;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.rewriter.view.WindowColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a view's columns read of one star, which is the view itself or one of its parts. */
record StarLineage(MetricView view, MetricView star) {

  /** Returns the star's source, then the joins that the view's columns need. */
  Stream<Lineage.Input> inputs() {
    List<Expr> all = view.columns().stream().flatMap(column -> inStar(column.expr())).toList();
    return Stream.concat(
        Stream.of(
            new Lineage.Input(nameOf(List.of()), null, tables(star.dataset().source()), false)),
        star.dataset().joinsFor(all).stream().map(this::input));
  }

  Stream<String> inputsOf(ViewColumn column) {
    List<Expr> read = readBy(column);
    return read.isEmpty()
        ? Stream.empty()
        : Stream.concat(
                Stream.of(List.<String>of()),
                star.dataset().joinsFor(read).stream().map(Join::path))
            .map(this::nameOf);
  }

  Stream<String> columnsOf(ViewColumn column) {
    List<Expr> read = new ArrayList<>(readBy(column));
    List<WindowColumn> windows = star.dataset().windowsFor(read);
    windows.forEach(window -> read.add(window.window()));
    Set<SourceColumn> columns = Expr.findIn(read, SourceColumn.class);
    windows.forEach(window -> columns.remove(window.column()));
    return columns.stream().map(each -> isPart() ? star.name() + "." + each : each.toString());
  }

  /** A model's field is traced to its own dataset, and not to all that reach it. */
  private List<Expr> readBy(ViewColumn column) {
    boolean belongsElsewhere =
        column.expr() instanceof SourceColumn field
            && view.combined()
                .map(source -> source.homes().get(field.name()))
                .filter(home -> !home.equals(star.name()))
                .isPresent();
    return belongsElsewhere ? List.of() : inStar(column.expr()).toList();
  }

  /** Returns the pieces of one of the view's expressions that this star computes. */
  private Stream<Expr> inStar(Expr expr) {
    if (!isPart()) {
      return Stream.of(expr);
    }
    if (isOwnTerm(expr)) {
      return Stream.of(CombinedSource.bind(((ScopedMeasure) expr).term(), star));
    }
    if (expr.contains(ScopedMeasure.class)) {
      // Beside a measure, a shared dimension is read only in that measure's parts.
      return expr.anyMatch(this::isOwnTerm)
          ? expr.children().stream().flatMap(this::inStar)
          : Stream.empty();
    }
    return expr.contains(SourceColumn.class) && CombinedSource.canBind(List.of(expr), star)
        ? Stream.of(CombinedSource.bind(expr, star))
        : Stream.empty();
  }

  private boolean isOwnTerm(Expr expr) {
    return expr instanceof ScopedMeasure scoped
        && scoped.scope().equals(new ScopedMeasure.Home(star.name()));
  }

  private Lineage.Input input(Join join) {
    return new Lineage.Input(
        nameOf(join.path()),
        nameOf(join.path().subList(0, join.path().size() - 1)),
        tables(join.source()),
        join.kind() == Join.Kind.ONE_TO_MANY);
  }

  private String nameOf(List<String> path) {
    List<String> full = isPart() ? MoreLists.concat(List.of(star.name()), path) : path;
    return full.isEmpty() ? "source" : String.join(".", full);
  }

  private boolean isPart() {
    return view.combined().isPresent();
  }

  private static List<String> tables(ViewSource source) {
    return source.tables().keySet().stream().map(TableName::toString).toList();
  }
}
