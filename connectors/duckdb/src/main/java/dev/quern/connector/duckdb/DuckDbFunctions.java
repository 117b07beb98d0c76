package dev.quern.connector.duckdb;

import static java.util.Objects.requireNonNull;

import dev.quern.connector.duckdb.dialect.DuckDbTypes;
import dev.quern.connector.duckdb.files.MetadataQueries;
import dev.quern.model.table.DataType;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.jdbc.FunctionProbe;
import dev.quern.warehouse.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looks up DuckDB's own functions. */
final class DuckDbFunctions {
  /** A macro states no stability, so it takes on the traits of every function that it names. */
  private static final String REACHED =
      """
      WITH RECURSIVE known AS MATERIALIZED (
        SELECT lower(function_name) AS name, function_type AS kind, stability, macro_definition AS body
        FROM duckdb_functions()),
      reached(name) AS (
        SELECT CAST(%s AS VARCHAR)
        UNION
        SELECT unnest(regexp_extract_all(lower(body), '(\\w+)"?\\(', 1)) FROM reached JOIN known USING (name))
      SELECT name, bool_or(kind IN ('scalar', 'macro')), bool_or(kind = 'aggregate'),
        bool_and(coalesce(stability, 'CONSISTENT') = 'CONSISTENT'
          AND NOT regexp_matches(lower(coalesce(body, '')), 'current_|\\bfrom\\b'))
      FROM reached JOIN known USING (name) GROUP BY name
      """;

  /** These read the clock or the session, whatever DuckDB says of them. */
  private static final Pattern CIRCUMSTANTIAL =
      Pattern.compile("current_.*|.*user|age|getenv|getvariable|version");

  private final MetadataQueries queries;

  DuckDbFunctions(MetadataQueries queries) {
    this.queries = queries;
  }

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
            .allMatch(each -> each.consistent() && !CIRCUMSTANTIAL.matcher(each.name()).matches());
    return Optional.of(
        new EngineFunction(
            new FunctionProbe(call, DuckDbTypes::sql).ask(this::typeOf), deterministic));
  }

  private List<Traits> reachedFrom(String name) {
    DataType flag = DataType.BOOLEAN;
    List<Traits> reached = new ArrayList<>();
    try (Rows rows =
        queries.query(
            REACHED.formatted(Sql.text(name)), List.of(DataType.TEXT, flag, flag, flag))) {
      for (var row = rows.next(); row != null; row = rows.next()) {
        reached.add(
            new Traits(String.valueOf(row[0]), isTrue(row[1]), isTrue(row[2]), isTrue(row[3])));
      }
    }
    return reached;
  }

  private static boolean isTrue(@Nullable Object flag) {
    return flag instanceof Boolean truth && truth;
  }

  private DataType typeOf(String query) {
    try (Rows rows =
        queries.query("SELECT column_type FROM (DESCRIBE " + query + ")", List.of(DataType.TEXT))) {
      return DuckDbTypes.portable(String.valueOf(requireNonNull(rows.next())[0]));
    }
  }
}
