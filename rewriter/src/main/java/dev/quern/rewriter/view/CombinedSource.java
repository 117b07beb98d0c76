package dev.quern.rewriter.view;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.model.view.Source;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.function.Calls;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The source of a view that has several parts, each a star that is aggregated apart. It has no
 * rows. Its columns are the parts' dimensions, and those of one name are one column.
 *
 * @param homes in a model, the part whose own field each column is, by the column's name
 */
public record CombinedSource(
    List<MetricView> parts, List<Column> columns, Map<String, String> homes) implements ViewSource {
  /** The path of its columns, which tells them from those of a part's own source. */
  public static final List<String> PATH = List.of("COMBINED");

  /** Returns the part of that name, unless it is closed to the viewer. */
  public Optional<MetricView> part(String name) {
    return parts.stream().filter(part -> part.name().equals(name)).findFirst();
  }

  public CombinedSource withParts(List<MetricView> others) {
    return new CombinedSource(others, columns, homes);
  }

  /**
   * Rewrites an expression over these columns as one over a part's. One that the part lacks becomes
   * a refusal.
   */
  public static Expr bind(Expr expr, MetricView part) {
    return Calls.substitute(
        expr,
        each ->
            each instanceof SourceColumn column && column.path().equals(PATH)
                ? dimension(column, part)
                : null);
  }

  /** Returns whether a part has all the columns that the expressions read. */
  public static boolean canBind(List<Expr> exprs, MetricView part) {
    return exprs.stream().noneMatch(expr -> bind(expr, part).isRefused());
  }

  /** Returns the dimensions that some part {@linkplain #canBind can bind}, of thousands too. */
  List<Dimension> bindable(List<Dimension> dimensions) {
    List<Set<String>> usable = new ArrayList<>();
    for (MetricView part : parts) {
      usable.add(
          part.dimensions().stream()
              .filter(each -> !each.expr().isRefused())
              .map(each -> each.name().toLowerCase(Locale.ROOT))
              .collect(toSet()));
    }
    return dimensions.stream()
        .filter(
            dimension -> {
              List<String> read =
                  dimension.expr().find(SourceColumn.class).stream()
                      .map(column -> column.name().toLowerCase(Locale.ROOT))
                      .toList();
              return usable.stream().anyMatch(names -> names.containsAll(read));
            })
        .toList();
  }

  /** Returns the parts of a model whose own fields the expressions read. */
  public List<MetricView> homesOf(List<Expr> exprs) {
    Set<String> names = new HashSet<>();
    Expr.findIn(exprs, SourceColumn.class).forEach(column -> names.add(homes.get(column.name())));
    return parts.stream().filter(part -> names.contains(part.name())).toList();
  }

  private static Expr dimension(SourceColumn column, MetricView part) {
    Optional<Expr> own = part.dimension(column.name()).map(Dimension::expr);
    if (own.isEmpty()) {
      return Operator.Refusal.plain(lack(column.name(), part), column.type());
    }
    return Operator.Refusal.firstIn(List.of(own.get()))
        .map(
            why ->
                Operator.Refusal.of(
                    "'" + column.name() + "' cannot be used. " + why, column.type()))
        .orElseGet(() -> Calls.cast(own.get(), column.type()));
  }

  private static String lack(String dimension, MetricView part) {
    return part.definition().from().source() instanceof Source.ModelPart source
        ? "No many-to-one path leads from dataset '"
            + source.dataset()
            + "' to the field '"
            + dimension
            + "', so its rows cannot be grouped or filtered by that"
        : "The query needs view '" + part.name() + "', which has no dimension '" + dimension + "'";
  }

  /** Returns this source with conditions on its columns handed on to every part. */
  public CombinedSource restricted(List<Expr> filter, List<Expr> rowFilter) {
    List<MetricView> restricted = new ArrayList<>();
    for (MetricView part : parts) {
      restricted.add(
          part.restricted(
              filter.stream().map(each -> bindFilter(each, part)).toList(),
              rowFilter.stream().map(each -> bindPolicy(each, part)).toList()));
    }
    return withParts(List.copyOf(restricted));
  }

  /** The filter may read a dimension that is hidden from whoever is refused. */
  private static Expr bindFilter(Expr condition, MetricView part) {
    Expr bound = bind(condition, part);
    return Operator.Refusal.firstIn(List.of(bound))
        .map(why -> Operator.Refusal.of(why, bound.type()))
        .orElse(bound);
  }

  /** A part that cannot apply a row filter is refused to those whom it restricts. */
  private static Expr bindPolicy(Expr condition, MetricView part) {
    String reason =
        "The row filter cannot be applied to view '"
            + part.name()
            + "', so its rows are closed to you";
    return bind(condition, part)
        .replace(
            each ->
                each instanceof Call call && call.operator() instanceof Operator.Refusal
                    ? Operator.Refusal.plain(reason, call.type())
                    : null);
  }

  @Override
  public Map<TableName, List<Column>> tables() {
    Map<TableName, List<Column>> tables = new LinkedHashMap<>();
    parts.forEach(part -> tables.putAll(part.tables()));
    return tables;
  }

  @Override
  public Relation read(List<Field> fields) {
    throw new IllegalStateException("Only the parts of " + this + " have rows");
  }

  @Override
  public boolean isRowByRow() {
    return false;
  }

  @Override
  public String toString() {
    return parts.stream().map(MetricView::name).collect(joining(", "));
  }
}
