package dev.quern.connector.duckdb;

import dev.quern.connector.duckdb.dialect.DuckDbTypes;
import dev.quern.connector.duckdb.files.MetadataQueries;
import dev.quern.model.table.DataType;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.warehouse.jdbc.FunctionProbe;
import dev.quern.warehouse.jdbc.Sql;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Looks up DuckDB's own functions. */
record DuckDbFunctions(MetadataQueries queries) {
  /**
   * A macro states no stability, so it takes on the traits of every function in its parse tree. It
   * also varies if it reads a table, or a value such as current_timestamp, which parses as a
   * column.
   */
  private static final String REACHED =
      """
      WITH RECURSIVE known AS MATERIALIZED (
        SELECT lower(function_name) AS name, function_type AS kind, stability,
          json_serialize_sql('SELECT ' || macro_definition) AS tree
        FROM duckdb_functions()),
      reached(name) AS (
        SELECT CAST(%s AS VARCHAR)
        UNION
        SELECT lower(unnest(tree ->> '$..function_name')) FROM reached JOIN known USING (name))
      SELECT name, bool_or(kind IN ('scalar', 'macro')), bool_or(kind = 'aggregate'),
        bool_and(coalesce(stability, 'CONSISTENT') = 'CONSISTENT' AND coalesce(
          list_has_all(['EMPTY'], tree ->> '$..from_table.type')
          AND list_filter(tree ->> '$..column_names[0]', lambda word: word ILIKE 'current^_%%' ESCAPE '^') = [], true))
      FROM reached JOIN known USING (name) GROUP BY name
      """;

  /** These functions read the clock or the session, although DuckDB may call them consistent. */
  private static final Pattern SESSION_DEPENDENT =
      Pattern.compile("current_.*|.*user|age|getenv|getvariable|version");

  private record Traits(String name, boolean scalar, boolean aggregate, boolean consistent) {}

  Optional<EngineFunction> find(FunctionCall call) {
    List<Traits> reached = reachedFrom(call.name());
    if (reached.isEmpty()) {
      return Optional.empty();
    }
    if (reached.stream()
        .anyMatch(
            each -> !each.scalar() && (each.aggregate() || each.name().equals(call.name())))) {
      throw FunctionProbe.notScalar(call);
    }
    boolean deterministic =
        reached.stream()
            .allMatch(
                each -> each.consistent() && !SESSION_DEPENDENT.matcher(each.name()).matches());
    DataType type = FunctionProbe.resultType(call, DuckDbTypes::sql, this::typeOf);
    return Optional.of(new EngineFunction(type, deterministic));
  }

  private List<Traits> reachedFrom(String name) {
    return queries.lookUp(REACHED.formatted(Sql.text(name))).stream()
        .map(row -> new Traits(row.text(0), row.flag(1), row.flag(2), row.flag(3)))
        .toList();
  }

  private DataType typeOf(String query) {
    String describe = "SELECT column_type FROM (DESCRIBE " + query + ")";
    return DuckDbTypes.portable(queries.lookUp(describe).get(0).text(0));
  }
}
