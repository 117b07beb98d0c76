package dev.quern.server.draft;

import static dev.quern.model.yaml.YamlQuoting.scalar;

import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.syntax.DefinitionNames;
import java.util.List;

/** Writes the YAML of a first view on a table. */
final class ViewDraft {

  private final Names names;
  private final StringBuilder dimensions = new StringBuilder();
  private final StringBuilder measures = new StringBuilder();
  private final StringBuilder leftOut = new StringBuilder();

  private ViewDraft(List<Column> columns) {
    names = new Names(columns);
    measures.append(entry(names.fresh("row_count"), "COUNT(1)"));
    columns.forEach(this::add);
  }

  static String yaml(TableName table, List<Column> columns) {
    ViewDraft draft = new ViewDraft(columns);
    return "# A draft, guessed from the names and types of the table's columns. Keep what is useful.\n"
        + "version: 1.1\n"
        + "source: "
        + scalar(DefinitionNames.written(table))
        + "\n"
        + section("# What queries group and filter by.\ndimensions:\n", draft.dimensions)
        + section(
            "# What queries compute, as MEASURE(name). Check that each sum makes sense.\nmeasures:\n",
            draft.measures)
        + section("# Left out because of their types:\n", draft.leftOut);
  }

  private void add(Column column) {
    String sql = DefinitionNames.written(column.name());
    String stem = Names.snakeCase(column.name());
    switch (Role.of(column)) {
      case DATE -> {
        dimensions.append(entry(names.of(column), sql));
        addPeriods(stem, sql);
      }
      case TIME -> {
        dimensions.append(entry(names.of(column), sql));
        String day = "CAST(" + sql + " AS DATE)";
        dimensions.append(entry(names.fresh(stem + "_day"), day));
        addPeriods(stem, day);
      }
      case LABEL -> dimensions.append(entry(names.of(column), sql));
      case IDENTIFIER -> {
        dimensions.append(entry(names.of(column), sql));
        measures.append(entry(names.fresh("distinct_" + stem), "COUNT(DISTINCT " + sql + ")"));
      }
      case LEVEL -> addAverage(stem, sql);
      case AMOUNT -> {
        measures.append(entry(names.fresh("total_" + stem), "SUM(" + sql + ")"));
        addAverage(stem, sql);
      }
      case UNUSABLE -> leftOut.append("#   ").append(scalar(column.name())).append('\n');
    }
  }

  private void addPeriods(String stem, String date) {
    dimensions.append(entry(names.fresh(stem + "_month"), "DATE_TRUNC('MONTH', " + date + ")"));
    dimensions.append(entry(names.fresh(stem + "_year"), "YEAR(" + date + ")"));
  }

  private void addAverage(String stem, String sql) {
    measures.append(entry(names.fresh("average_" + stem), "AVG(" + sql + ")"));
  }

  private static String section(String heading, StringBuilder entries) {
    return entries.isEmpty() ? "" : "\n" + heading + entries;
  }

  private static String entry(String name, String expr) {
    return "  - name: " + scalar(name) + "\n    expr: " + scalar(expr) + "\n";
  }
}
