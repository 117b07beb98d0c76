package dev.quern.connector.trino.version;

import static java.util.stream.Collectors.joining;

import dev.quern.connector.trino.catalog.TrinoFunctions;
import dev.quern.connector.trino.catalog.TrinoSchema;
import dev.quern.connector.trino.catalog.TrinoTableName;
import dev.quern.warehouse.jdbc.Sql;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Trino's plan for reading all of a source. The plan spells out views, row filters and masks, and
 * has the clock and the user as constants. So the rows follow from the plan and the tables that it
 * scans: another table cannot matter until the plan changes.
 */
public record ReadPlan(TrinoTableName source, String text) {
  /** Matches the lines that say how Trino would run the plan, and not what it returns. */
  private static final Pattern COSTS = Pattern.compile("^(Trino version:|[│\\s]*Estimates:) ");

  private static final Pattern STEP = Pattern.compile("(?m)─ (\\w+)");
  private static final Pattern CALL = Pattern.compile("(\\w++)\\(");

  /** Matches a sample, a table function, or a catalog's function, whose body the plan hides. */
  private static final Pattern OPAQUE =
      Pattern.compile("─ (Sample|TableFunction)|[\\w\"]\\.[\\w\"]++\\(");

  public static ReadPlan of(TrinoTableName source, JdbcRunner statements) {
    String plan = explain("TYPE LOGICAL", source, statements);
    return new ReadPlan(
        source, plan.lines().filter(COSTS.asPredicate().negate()).collect(joining("\n")));
  }

  /** Whether the plan returns the rows of a table as they are, with no filter and no mask. */
  boolean isUnfilteredScan() {
    return !text.contains(" constraint on ")
        && STEP.matcher(text)
            .results()
            .map(step -> step.group(1))
            .filter(step -> !step.endsWith("Exchange"))
            .toList()
            .equals(List.of("TableScan"));
  }

  /** Whether the plan returns the same rows for as long as its tables do not change. */
  boolean isRepeatable(JdbcRunner statements) {
    return !OPAQUE.matcher(text).find()
        && Collections.disjoint(
            CALL.matcher(text).results().map(call -> call.group(1)).collect(Collectors.toSet()),
            new TrinoFunctions(statements).varying());
  }

  boolean isCurrent(JdbcRunner statements) {
    return equals(of(source, statements));
  }

  /** Returns the tables that a read of the source scans now. */
  List<TrinoTableName> tables(JdbcRunner statements) {
    // Trino parses its own JSON, so that this module needs no parser.
    String sql =
        """
        SELECT DISTINCT json_extract_scalar(input, '$.table.catalog'), \
        json_extract_scalar(input, '$.table.schemaTable.schema'), \
        json_extract_scalar(input, '$.table.schemaTable.table') \
        FROM UNNEST(CAST(json_extract(%s, '$.inputTableColumnInfos') AS array(json))) AS t (input)\
        """
            .formatted(Sql.text(explain("TYPE IO, FORMAT JSON", source, statements)));
    return statements.lookUp(sql).stream()
        .map(row -> new TrinoSchema(row.text(0), row.text(1)).table(row.text(2)))
        .sorted(Comparator.comparing(TrinoTableName::sql))
        .toList();
  }

  private static String explain(String options, TrinoTableName source, JdbcRunner statements) {
    String sql = "EXPLAIN (" + options + ") SELECT * FROM " + source.sql();
    return statements.lookUp(sql).get(0).text(0);
  }
}
