package dev.quern.rewriter.view;

import dev.quern.model.access.RequiredRoles;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.model.view.MaterializationPolicy;
import dev.quern.model.view.RefreshMode;
import dev.quern.model.view.Source;
import dev.quern.model.view.ViewDefaults;
import dev.quern.model.view.ViewDefinition;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.Operator;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A view whose expressions are typed and resolved to source columns.
 *
 * @param perQueryFilter the part of its filter that reads the clock, the user or a parameter, which
 *     each query applies
 */
public record MetricView(
    Header header,
    Dataset dataset,
    List<Expr> perQueryFilter,
    List<Dimension> dimensions,
    List<Measure> measures,
    List<Declaration> declarations,
    AccessPolicy access) {

  /** What stays the same in the copies that are made for a viewer or a query. */
  public record Header(
      ViewDefinition definition, ViewDefaults defaults, List<ViewParameter> parameters) {}

  /** Returns a star that has no file of its own: a model's dataset, or a spine's calendar. */
  public static MetricView ofPart(
      ViewDefinition part, ViewDefaults defaults, Dataset rows, AccessPolicy access) {
    return new MetricView(
        new Header(part, defaults, List.of()),
        rows,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        access);
  }

  public ViewDefinition definition() {
    return header.definition();
  }

  public ViewDefaults defaults() {
    return header.defaults();
  }

  public List<ViewParameter> parameters() {
    return header.parameters();
  }

  /** Returns whether it is a viewer's own view, and withholds something that others see. */
  public boolean isRestricted() {
    return access.withheld() != AccessPolicy.Withheld.NOTHING;
  }

  /** Returns why the expressions cannot be computed, as far as the view's viewer may know. */
  public Optional<String> refusalIn(List<Expr> exprs) {
    return Operator.Refusal.first(exprs)
        .map(
            refusal ->
                refusal.quotesDefinition() && isRestricted()
                    ? "The query needs a measure or a dimension whose definition is invalid or ambiguous; the details are withheld, since a policy restricts you"
                    : refusal.reason());
  }

  public MetricView withDataset(Dataset other) {
    return new MetricView(
        header, other, perQueryFilter, dimensions, measures, declarations, access);
  }

  public MetricView withDeclarations(List<Declaration> others) {
    return new MetricView(header, dataset, perQueryFilter, dimensions, measures, others, access);
  }

  /** Returns its source, if it has several parts in place of rows of its own. */
  public Optional<CombinedSource> combined() {
    return dataset.source() instanceof CombinedSource source
        ? Optional.of(source)
        : Optional.empty();
  }

  /**
   * Returns the views of one source each that its queries are answered from: its parts, or itself.
   */
  public List<MetricView> stars() {
    return combined().map(CombinedSource::parts).orElse(List.of(this));
  }

  /** Returns the stars that exist only in this view: itself, or the datasets of a model. */
  public List<MetricView> ownStars() {
    return combined().isEmpty() || definition().isModel() ? stars() : List.of();
  }

  /** Returns the name of the model that it is a part of, if any. */
  public Optional<String> model() {
    return definition().from().source() instanceof Source.ModelPart part
        ? Optional.of(part.model())
        : Optional.empty();
  }

  /** Returns the name that queries use. A model's part numbers its further shares of one metric. */
  public String shownName(Measure measure) {
    return model().isPresent() ? measure.name().replaceFirst("#\\d+$", "") : measure.name();
  }

  /** Returns this view for queries that accept no older answers than the bound. */
  public MetricView noStalerThan(Duration bound) {
    boolean isRelaxed = definition().materialization().mode() == MaterializationPolicy.Mode.RELAXED;
    return isRelaxed || bound.compareTo(maxStaleness()) < 0
        ? new MetricView(
            new Header(definition().boundedBy(bound), defaults(), parameters()),
            dataset,
            perQueryFilter,
            dimensions,
            measures,
            declarations,
            access)
        : this;
  }

  /**
   * Returns this view with further conditions on its rows, and on each viewer. Those on the rows
   * are applied per query, so that its rollups still serve, unless they must follow its window
   * functions.
   */
  MetricView restricted(List<Expr> filter, List<Expr> rowFilter) {
    boolean isPerQuery = dataset.windows().isEmpty() || Operator.Refusal.first(filter).isPresent();
    return new MetricView(
        header,
        isPerQuery ? dataset : dataset.where(filter),
        isPerQuery ? MoreLists.concat(perQueryFilter, filter) : perQueryFilter,
        dimensions,
        measures,
        declarations,
        access.and(RequiredRoles.NONE, rowFilter));
  }

  /** Returns a query for all its rows, before the per-query filter. */
  public MetricQuery allRows() {
    return MetricQuery.over(this, List.of());
  }

  /** Does the same over other rows for the source, and for the joins at some paths. */
  public MetricQuery allRows(ViewSource rows, Map<List<String>, ViewSource> joined) {
    return withDataset(dataset.withSources(rows, joined)).allRows();
  }

  /** Returns a view of the same rows with other columns and policies, and no declarations. */
  public MetricView withColumns(
      List<Expr> filter, List<Dimension> groups, List<Measure> values, AccessPolicy policy) {
    return new MetricView(header, dataset, filter, groups, values, List.of(), policy);
  }

  public MetricView withColumns(List<Dimension> groups, List<Measure> values) {
    return withColumns(perQueryFilter, groups, values, access);
  }

  MetricView withholding(AccessPolicy.Withheld withheld) {
    return withColumns(perQueryFilter, dimensions, measures, access.withholding(withheld));
  }

  public String name() {
    return definition().name();
  }

  public Duration maxStaleness() {
    return Objects.requireNonNullElse(
        definition().overrides().maxStaleness(), defaults().maxStaleness());
  }

  public RefreshMode refresh() {
    return Objects.requireNonNullElse(definition().overrides().refresh(), defaults().refresh());
  }

  public ZoneId zone() {
    return Objects.requireNonNullElse(definition().overrides().timezone(), defaults().timezone());
  }

  /** Returns the source's table, or the first that its SQL reads. */
  public TableName factTable() {
    return dataset.source().tables().keySet().iterator().next();
  }

  /** Returns every table that it may read, with the columns that it was compiled against. */
  public Map<TableName, List<Column>> tables() {
    Map<TableName, List<Column>> tables = new LinkedHashMap<>(dataset.source().tables());
    dataset.joins().forEach(join -> tables.putAll(join.source().tables()));
    return tables;
  }

  /** Returns the columns that one of its tables had when it was compiled. */
  public @Nullable List<Column> columnsOf(TableName table) {
    List<Column> columns = dataset.source().tables().get(table);
    for (int i = 0; columns == null && i < dataset.joins().size(); i++) {
      columns = dataset.joins().get(i).source().tables().get(table);
    }
    return columns;
  }

  /** Returns the columns that queries see: dimensions, then measures. */
  public List<ViewColumn> columns() {
    return MoreLists.concat(dimensions, measures);
  }

  public List<String> columnNames() {
    return columns().stream().map(ViewColumn::name).toList();
  }

  public Optional<Dimension> dimension(String name) {
    return dimensions.stream()
        .filter(dimension -> dimension.name().equalsIgnoreCase(name))
        .findFirst();
  }

  public Optional<Measure> measure(String name) {
    return measures.stream().filter(measure -> measure.name().equalsIgnoreCase(name)).findFirst();
  }

  /** Returns the expressions that it has for some columns of the view that it is a copy of. */
  public List<Expr> exprsOf(List<? extends ViewColumn> others) {
    List<String> names = columnNames();
    List<ViewColumn> own = columns();
    return others.stream().distinct().map(it -> own.get(names.indexOf(it.name())).expr()).toList();
  }

  public Optional<ViewParameter> parameter(String name) {
    return parameters().stream().filter(each -> each.name().equalsIgnoreCase(name)).findFirst();
  }

  public Optional<Dimension> dimensionOf(Expr expr) {
    return dimensions.stream().filter(dimension -> dimension.expr().equals(expr)).findFirst();
  }
}
