package dev.quern.migration.comparison;

import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.view.MetricQuery;
import java.util.List;

/**
 * The two things to compare. Each relation has a field for each pairing.
 *
 * @param queries what {@code expected} asks of views
 * @param columns all of the table's, as they were when the sides were planned
 */
public record ComparisonPlan(
    Relation expected,
    List<MetricQuery> queries,
    Relation actual,
    TableName table,
    List<Column> columns,
    List<ColumnPair> pairings,
    List<String> notices) {}
