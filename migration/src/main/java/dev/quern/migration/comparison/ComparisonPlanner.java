package dev.quern.migration.comparison;

import dev.quern.model.access.RequiredRoles;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.view.Description;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.plan.Plan;
import dev.quern.rewriter.plan.Planner;
import dev.quern.rewriter.rollup.DecomposedQuery;
import dev.quern.rewriter.view.AccessPolicy;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.rewriter.view.Views;
import dev.quern.sql.Language;
import dev.quern.sql.SqlText;
import dev.quern.warehouse.jdbc.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Plans both sides of a comparison.
 *
 * @param views the views as the user who compares sees them
 * @param where a condition in the names of the view or the query; empty for none
 */
record ComparisonPlanner(
    Planner planner,
    Views views,
    MetricView view,
    ColumnMatcher matcher,
    String where,
    Instant now) {
  /** Compares the table with the view, grouped by the dimensions that the table has. */
  ComparisonPlan ofView() {
    Map<Column, String> partners = matcher.match(view.columnNames(), "view " + view.name());
    List<String> names = partners.values().stream().distinct().toList();
    StringJoiner items = new StringJoiner(", ", "SELECT ", "");
    StringJoiner groups = new StringJoiner(", ", " GROUP BY ", "").setEmptyValue("");
    for (String name : names) {
      if (view.measure(name).isPresent()) {
        items.add("MEASURE(%1$s) AS %1$s".formatted(Sql.name(name)));
      } else {
        items.add(Sql.name(name));
        groups.add(Sql.name(name));
      }
    }
    String sql = items + " FROM " + Sql.name(view.name()) + whereClause() + groups;
    return comparison(plan(sql, views), names, partners);
  }

  /** Compares the table with a query. The columns that aggregate nothing are the key. */
  ComparisonPlan ofQuery(String sql) {
    Plan plan = plan(sql, views);
    if (plan.isExplain()
        || plan.metricQueries().stream()
            .noneMatch(query -> query.subject().view().name().equals(view.name()))) {
      throw new QuernException(
          ErrorCode.INVALID_REQUEST, "the query does not select from view " + view.name());
    }
    List<String> names = plan.columns().stream().map(Column::name).toList();
    Map<Column, String> partners = matcher.match(names, "the query");
    matcher.requireAll(names, partners.values());
    String bare = SqlText.of(sql, Language.QUERY).statements().get(0).text();
    String narrowed = "SELECT * FROM (" + bare + "\n) AS q" + whereClause();
    return comparison(where.isEmpty() ? plan : plan(narrowed, views), names, partners);
  }

  private ComparisonPlan comparison(Plan plan, List<String> names, Map<Column, String> partners) {
    KeyColumns keys = new KeyColumns(plan);
    List<ColumnPair> pairs = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    partners.forEach(
        (column, name) -> {
          int index = names.indexOf(name);
          Field field = plan.body().fields().get(index);
          pairs.add(new ColumnPair(column, new Column(name, field.type()), keys.isKey(index)));
          fields.add(field);
        });
    List<Relation> fromSources =
        plan.metricQueries().stream()
            .map(query -> new DecomposedQuery(query).overSource())
            .toList();
    List<String> notices = new ArrayList<>(plan.notices());
    return new ComparisonPlan(
        new Relation.Filled(plan.body(), fromSources).project(fields),
        plan.metricQueries(),
        tableRows(pairs, notices),
        matcher.table(),
        matcher.columns(),
        pairs,
        notices);
  }

  /** Wraps the table in a view, so that the condition means the same on both sides. */
  private Relation tableRows(List<ColumnPair> pairs, List<String> notices) {
    Map<String, Dimension> columns = new LinkedHashMap<>();
    List<String> selected = new ArrayList<>();
    for (ColumnPair pair : pairs) {
      String partner = pair.inQuery().name();
      String name = columns.containsKey(partner) ? partner + " " + columns.size() : partner;
      var value = new SourceColumn(List.of(), pair.inTable().name(), pair.inTable().type());
      columns.put(name, new Dimension(name, value, Description.NONE, RequiredRoles.NONE));
      selected.add(Sql.name(name));
    }
    var source = new ViewSource.Table(matcher.table(), matcher.columns());
    MetricView wrapper =
        view.withDataset(new Dataset(source, List.of(), List.of(), List.of()))
            .withColumns(List.of(), List.copyOf(columns.values()), List.of(), AccessPolicy.OPEN);
    Views table = Views.of(List.of(wrapper));
    String all = "SELECT " + String.join(", ", selected) + " FROM " + Sql.name(view.name());
    Plan plan;
    try {
      plan = plan(all + whereClause(), table);
    } catch (QuernException failure) {
      if (failure.code() != ErrorCode.UNKNOWN_COLUMN) {
        throw failure;
      }
      notices.add(
          "The condition narrows only the view, since the table lacks a column that it names.");
      plan = plan(all, table);
    }
    return new Relation.Filled(
        plan.body(), plan.metricQueries().stream().map(MetricQuery::overSource).toList());
  }

  private Plan plan(String sql, Views over) {
    return planner.plan(sql, List.of(), over, now, view.defaults().timezone());
  }

  private String whereClause() {
    return where.isEmpty() ? "" : " WHERE (" + where + "\n)";
  }
}
