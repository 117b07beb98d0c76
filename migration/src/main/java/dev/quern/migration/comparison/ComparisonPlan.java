package dev.quern.migration.comparison;

import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.view.MetricQuery;
import java.util.List;

/**
 * The expected and the actual rows of a comparison. Each relation has a field for each column pair.
 *
 * @param queries what {@code expected} asks of views
 * @param columns all the table's columns, as they were when this was planned
 */
record ComparisonPlan(
    Relation expected,
    List<MetricQuery> queries,
    Relation actual,
    TableName table,
    List<Column> columns,
    List<ColumnPair> pairs,
    List<String> notices) {}
