package dev.quern.migration.conversion;

import static dev.quern.model.yaml.YamlQuoting.scalar;

import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.syntax.DefinitionNames;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Writes the YAML of a first view on a table. */
public final class TableDraft {

  /** Holds the table's columns too, since a dimension of the same name would hide one. */
  private final Set<String> taken = new HashSet<>();

  private final StringBuilder dimensions = new StringBuilder();
  private final StringBuilder measures = new StringBuilder();
  private final StringBuilder leftOut = new StringBuilder();

  private TableDraft(List<Column> columns) {
    columns.forEach(column -> taken.add(column.name().toLowerCase(Locale.ROOT)));
    measures.append(entry(fresh("row_count"), "COUNT(1)"));
    columns.forEach(this::add);
  }

  /** Returns the name that a view on the table gets unless the user chooses one. */
  public static String viewName(TableName table) {
    return DraftNames.snakeCase(table.lastPart());
  }

  public static String yaml(TableName table, List<Column> columns) {
    TableDraft draft = new TableDraft(columns);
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
    String stem = DraftNames.snakeCase(column.name());
    switch (ColumnRole.of(column)) {
      case DATE -> {
        dimensions.append(entry(dimensionName(column), sql));
        addPeriods(stem, sql);
      }
      case TIME -> {
        dimensions.append(entry(dimensionName(column), sql));
        String day = "CAST(" + sql + " AS DATE)";
        dimensions.append(entry(fresh(stem + "_day"), day));
        addPeriods(stem, day);
      }
      case LABEL -> dimensions.append(entry(dimensionName(column), sql));
      case IDENTIFIER -> {
        dimensions.append(entry(dimensionName(column), sql));
        measures.append(entry(fresh("distinct_" + stem), "COUNT(DISTINCT " + sql + ")"));
      }
      case LEVEL -> addAverage(stem, sql);
      case AMOUNT -> {
        measures.append(entry(fresh("total_" + stem), "SUM(" + sql + ")"));
        addAverage(stem, sql);
      }
      case UNUSABLE -> leftOut.append("#   ").append(scalar(column.name())).append('\n');
    }
  }

  private void addPeriods(String stem, String date) {
    dimensions.append(entry(fresh(stem + "_month"), "DATE_TRUNC('MONTH', " + date + ")"));
    dimensions.append(entry(fresh(stem + "_year"), "YEAR(" + date + ")"));
  }

  private void addAverage(String stem, String sql) {
    measures.append(entry(fresh("average_" + stem), "AVG(" + sql + ")"));
  }

  private String dimensionName(Column column) {
    String name = DraftNames.snakeCase(column.name());
    return name.equals(column.name().toLowerCase(Locale.ROOT)) ? name : fresh(name);
  }

  private String fresh(String name) {
    return DraftNames.firstFree(List.of(name), taken::add);
  }

  private static String section(String heading, StringBuilder entries) {
    return entries.isEmpty() ? "" : "\n" + heading + entries;
  }

  static String entry(String name, String expr) {
    return "  - name: " + scalar(name) + "\n    expr: " + scalar(expr) + "\n";
  }
}
