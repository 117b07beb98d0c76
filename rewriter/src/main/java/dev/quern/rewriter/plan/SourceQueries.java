package dev.quern.rewriter.plan;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Suggestions;
import dev.quern.model.table.Catalog;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.Relations;
import dev.quern.rewriter.calcite.RelationalTrees;
import dev.quern.rewriter.calcite.TableResolver;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.syntax.Binder;
import dev.quern.rewriter.syntax.ParameterizedSql;
import dev.quern.rewriter.syntax.ParsedSql;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.sql.Language;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelRoot;

/** Compiles the SQL that a view or a join has as its source. It is Spark SQL over raw tables. */
public final class SourceQueries implements TableResolver {
  private final Catalog catalog;
  private final Map<TableName, List<Column>> read = new LinkedHashMap<>();

  private SourceQueries(Catalog catalog) {
    this.catalog = catalog;
  }

  public static ViewSource compile(String sql, Catalog catalog, SqlEnvironment environment) {
    SourceQueries tables = new SourceQueries(catalog);
    ParameterizedSql tokens = new ParameterizedSql(sql, Language.DEFINITION, List.of());
    ParsedSql parsed = ParsedSql.query(tokens, Set.of(), environment.parameters().keySet());
    RelRoot tree = RelationalTrees.convert(parsed, tables);
    Binder binder = new Binder(parsed.constants().in(tokens), environment);
    Function<String, StepResult> scans =
        key -> tables.scan(new TableName(requireNonNull(parsed.tables().get(key))));
    Relation relation =
        new TreeConverter(
                binder, scans, new MetricQueries(Instant.EPOCH, Stream::empty), notice -> {})
            .result(tree);
    parsed.rejectUnclearNames(
        name ->
            tables.read.values().stream()
                .flatMap(List::stream)
                .anyMatch(column -> column.name().equalsIgnoreCase(name)));
    if (Relations.steps(relation)
        .flatMap(step -> Relations.expressions(step).stream())
        .anyMatch(Expr::readsViewer)) {
      throw QueryErrors.invalidDefinition(
          "A source query is the same for all users; ask who is looking in access.row_filter or in a column");
    }
    List<Column> columns = Planner.columns(tree, relation);
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Column column : columns) {
      if (!names.add(column.name())) {
        throw QueryErrors.invalidDefinition(
            "The source has two columns named '" + column.name() + "'; give one an alias");
      }
    }
    return new ViewSource.Query(sql, environment.zone(), relation, columns, tables.read);
  }

  public static QuernException unknownTable(
      TableName table, Catalog catalog, Collection<String> otherNames) {
    List<String> near = new ArrayList<>(otherNames);
    catalog.tablesNear(table).forEach(other -> near.add(other.toString()));
    return new QuernException(
        ErrorCode.UNKNOWN_TABLE,
        "Unknown table '" + table + "'" + Suggestions.didYouMean(table.toString(), near));
  }

  @Override
  public Optional<List<String>> columnNames(List<String> table) {
    return catalog
        .columns(new TableName(table))
        .map(columns -> columns.stream().map(Column::name).toList());
  }

  @Override
  public QuernException unknown(List<String> table) {
    return unknownTable(new TableName(table), catalog, List.of());
  }

  private StepResult scan(TableName table) {
    List<Column> columns =
        read.computeIfAbsent(
            table, name -> catalog.columns(name).orElseThrow(() -> unknown(name.parts())));
    return StepResult.Computed.of(new Relation.Scan(table, Field.ofColumns(columns)));
  }
}
