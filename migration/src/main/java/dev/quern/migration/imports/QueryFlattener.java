package dev.quern.migration.imports;

import static dev.quern.migration.imports.AggregateQuery.refusal;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.quern.migration.imports.AggregateQuery.Ordering;
import dev.quern.migration.imports.AggregateQuery.Output;
import dev.quern.migration.imports.AggregateQuery.Table;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Catalog;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.SortKey;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.calcite.RelationalTrees;
import dev.quern.rewriter.calcite.TableResolver;
import dev.quern.rewriter.plan.ExpressionConverter;
import dev.quern.rewriter.plan.SourceQueries;
import dev.quern.rewriter.plan.UnboundParameter;
import dev.quern.rewriter.syntax.Binder;
import dev.quern.rewriter.syntax.Form;
import dev.quern.rewriter.syntax.FormOperator;
import dev.quern.rewriter.syntax.ParameterizedSql;
import dev.quern.rewriter.syntax.ParsedSql;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.sql.DialectFeature;
import dev.quern.sql.Language;
import dev.quern.warehouse.NativeSql;
import dev.quern.warehouse.NativeSql.Trait;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;

/** Walks Calcite's tree of a query, and keeps each column as a term over the tables' columns. */
final class QueryFlattener implements TableResolver {
  /** The traits that apply while the text is parsed. The others apply to its functions. */
  private static final Map<Trait, DialectFeature> FEATURES =
      Map.of(
          Trait.DOUBLE_SLASH_DIVISION, DialectFeature.DOUBLE_SLASH_DIVISION,
          Trait.ORDER_BY_ALL, DialectFeature.ORDER_BY_ALL,
          Trait.NULLS_SORT_LAST, DialectFeature.NULLS_SORT_LAST,
          Trait.FLOAT_IS_REAL, DialectFeature.FLOAT_IS_REAL);

  private final Catalog catalog;
  private final ParsedSql parsed;
  private final List<Literal> constants;
  private final FunctionTranslator functions;
  private final List<Table> tables = new ArrayList<>();
  private final List<Term> conditions = new ArrayList<>();
  private final List<Term> having = new ArrayList<>();
  private @Nullable List<Term> groups;
  private List<Ordering> order = List.of();
  private OptionalLong limit = OptionalLong.empty();
  private long offset;

  QueryFlattener(String sql, int parameters, Catalog catalog, NativeSql nativeSql, ZoneId zone) {
    ParameterizedSql tokens =
        new ParameterizedSql(sql, Language.QUERY, UnboundParameter.placeholders(parameters));
    this.catalog = catalog;
    this.parsed = ParsedSql.query(tokens, features(nativeSql));
    this.constants = parsed.constants().in(tokens);
    this.functions = new FunctionTranslator(catalog, nativeSql, zone);
  }

  private static Set<DialectFeature> features(NativeSql nativeSql) {
    Set<DialectFeature> features = EnumSet.of(DialectFeature.INTERVAL_PRECISION);
    features.addAll(Maps.filterKeys(FEATURES, nativeSql::has).values());
    return features;
  }

  AggregateQuery query() {
    RelRoot root = RelationalTrees.convert(parsed, this);
    List<Term> columns = columns(root.rel);
    if (groups == null) {
      throw refusal("It does not aggregate");
    }
    List<String> names = root.validatedRowType.getFieldNames();
    List<Output> outputs = new ArrayList<>();
    for (Map.Entry<Integer, String> field : root.fields) {
      String name = names.get(outputs.size());
      boolean isUnnamed = name.matches("\\?column\\?|EXPR\\$\\d+");
      outputs.add(new Output(isUnnamed ? null : name, columns.get(field.getKey())));
    }
    return new AggregateQuery(tables, conditions, groups, outputs, having, order, limit, offset);
  }

  @Override
  public Optional<List<String>> columnNames(List<String> table) {
    return catalog
        .columns(new TableName(table))
        .map(all -> all.stream().map(Column::name).toList());
  }

  @Override
  public QuernException unknown(List<String> table) {
    return SourceQueries.unknownTable(new TableName(table), catalog, List.of());
  }

  private List<Term> columns(RelNode node) {
    if (node instanceof LogicalTableScan scan) {
      return scan(requireNonNull(parsed.tables().get(scan.getTable().getQualifiedName().get(0))));
    } else if (node instanceof LogicalProject project) {
      List<Term> input = columns(project.getInput());
      return project.getProjects().stream().map(each -> term(each, input)).toList();
    } else if (node instanceof LogicalFilter filter) {
      List<Term> input = unlimited(filter.getInput());
      (groups == null ? conditions : having).addAll(term(filter.getCondition(), input).conjuncts());
      return input;
    } else if (node instanceof LogicalJoin join) {
      return join(join);
    } else if (node instanceof LogicalAggregate aggregate) {
      return aggregate(aggregate);
    } else if (node instanceof LogicalSort sort) {
      return sort(sort);
    }
    throw refusal(
        node instanceof SetOp
            ? "It combines queries with UNION, INTERSECT or EXCEPT; convert each by itself"
            : "It reads something other than tables");
  }

  private List<Term> unlimited(RelNode node) {
    List<Term> columns = columns(node);
    if (limit.isPresent() || offset > 0) {
      throw refusal("It goes on with the rows that a LIMIT leaves");
    }
    order = List.of();
    return columns;
  }

  private List<Term> rows(RelNode node, String use) {
    List<Term> columns = unlimited(node);
    if (groups != null) {
      throw refusal(
          "It " + use + " the result of another aggregation; convert the inner one by itself");
    }
    return columns;
  }

  private List<Term> scan(List<String> name) {
    TableName table = new TableName(name);
    List<Column> columns = catalog.columns(table).orElseThrow(() -> unknown(name));
    List<String> path = List.of("#" + tables.size());
    tables.add(new Table(path, new ViewSource.Table(table, columns), List.of()));
    return columns.stream()
        .map(it -> Term.leaf(new SourceColumn(path, it.name(), it.type())))
        .toList();
  }

  private List<Term> join(LogicalJoin join) {
    if (join.getJoinType() == JoinRelType.FULL) {
      throw refusal("A FULL JOIN has no fact table");
    }
    boolean swapped = join.getJoinType() == JoinRelType.RIGHT;
    List<Term> kept = rows(swapped ? join.getRight() : join.getLeft(), "joins");
    int first = tables.size();
    int before = conditions.size();
    List<Term> joined = rows(swapped ? join.getLeft() : join.getRight(), "joins");
    List<Term> columns = new ArrayList<>(swapped ? joined : kept);
    columns.addAll(swapped ? kept : joined);
    conditions.addAll(term(join.getCondition(), columns).conjuncts());
    if (join.getJoinType() != JoinRelType.INNER) {
      // A computed column would not be NULL in the rows that match nothing.
      List<Term> on = conditions.subList(before, conditions.size());
      if (tables.size() != first + 1
          || on.isEmpty()
          || !joined.stream().allMatch(column -> column.value() instanceof SourceColumn)) {
        throw refusal("An outer join must be on a condition, to plain columns of one table");
      }
      Table table = tables.get(first);
      tables.set(first, new Table(table.path(), table.source(), List.copyOf(on)));
      on.clear();
    }
    return columns;
  }

  private List<Term> aggregate(LogicalAggregate node) {
    List<Term> input = rows(node.getInput(), "aggregates");
    if (node.getGroupSets().size() > 1) {
      throw refusal(
          "It has several grouping sets; convert the finest, and ask the view for the totals");
    }
    groups = node.getGroupSet().asList().stream().map(input::get).toList();
    List<Term> columns = new ArrayList<>(groups);
    for (AggregateCall call : node.getAggCallList()) {
      Form form =
          FormOperator.formOf(call.getAggregation())
              .orElseThrow(() -> refusal("It calls GROUPING()"));
      List<Term> operands = call.getArgList().stream().map(input::get).toList();
      columns.add(Binder.at(call.getParserPosition(), () -> functions.restate(form, operands)));
    }
    return columns;
  }

  private List<Term> sort(LogicalSort sort) {
    List<Term> input = unlimited(sort.getInput());
    order = new ArrayList<>();
    for (RelFieldCollation key : sort.getCollation().getFieldCollations()) {
      boolean nullsFirst = key.nullDirection == RelFieldCollation.NullDirection.FIRST;
      var direction = new SortKey.Direction(key.direction.isDescending(), nullsFirst);
      order.add(new Ordering(input.get(key.getFieldIndex()), direction));
    }
    limit = rowCount(sort.fetch);
    offset = rowCount(sort.offset).orElse(0);
    return input;
  }

  private OptionalLong rowCount(@Nullable RexNode index) {
    return index == null
        ? OptionalLong.empty()
        : OptionalLong.of(
            Literal.valueOf(constants.get(((RexDynamicParam) index).getIndex()), Long.class)
                .orElseThrow(() -> refusal("LIMIT and OFFSET take a number of rows")));
  }

  private Term term(RexNode node, List<Term> columns) {
    if (node instanceof RexInputRef column) {
      return columns.get(column.getIndex());
    } else if (node instanceof RexLiteral literal) {
      return Term.leaf(ExpressionConverter.literal(literal));
    } else if (node instanceof RexCall call && !(node instanceof RexSubQuery)) {
      Form form = ExpressionConverter.formOf(call);
      if (form instanceof Form.Constant constant) {
        return Term.leaf(constants.get(constant.index()));
      }
      List<Term> operands = call.getOperands().stream().map(each -> term(each, columns)).toList();
      return Binder.at(call.getParserPosition(), () -> functions.restate(form, operands));
    }
    throw refusal("It has a subquery in an expression; write it as a join");
  }
}
