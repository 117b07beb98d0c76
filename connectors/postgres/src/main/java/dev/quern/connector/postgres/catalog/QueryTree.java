package dev.quern.connector.postgres.catalog;

import static java.util.stream.Collectors.joining;

import dev.quern.warehouse.jdbc.MetadataRow;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The parse tree that PostgreSQL stores for a view. {@code pg_depend} leaves out built-ins. */
public record QueryTree(String text) {
  private static final Pattern RELATION = Pattern.compile(" :relid ([1-9]\\d*)");
  private static final Pattern FUNCTION =
      Pattern.compile(" :(?:funcid|opfuncid|aggfnoid|winfnoid) (\\d+)");

  /** Matches CURRENT_DATE and its like, a sample, and a cast to a time, which takes 'today'. */
  private static final Pattern NONDETERMINISTIC =
      Pattern.compile(
          "\\{SQLVALUEFUNCTION |\\{TABLESAMPLECLAUSE "
              + "|:resulttype (?:1082|1083|1114|1184|1266) :resultcollid 0 :coerceformat");

  /** What a user's function calls is not recorded, so a change to any user's function counts. */
  private static final String FUNCTIONS =
      "SELECT "
          + PostgresFunctions.IS_DETERMINISTIC
          + ",\n"
          + """
        CASE WHEN oid < 16384 THEN '' ELSE
          (SELECT md5(string_agg(xmin::text, ',' ORDER BY oid)) FROM pg_proc WHERE oid >= 16384) END
      FROM pg_proc WHERE oid = ANY ('{OIDS}') ORDER BY oid
      """;

  public Set<Long> relations() {
    return oids(RELATION);
  }

  /** Returns a version of the functions that it calls, or empty unless all are deterministic. */
  public Optional<String> functionsVersion(JdbcRunner statements) {
    if (NONDETERMINISTIC.matcher(text).find()) {
      return Optional.empty();
    }
    String oids = oids(FUNCTION).stream().map(String::valueOf).collect(joining(","));
    List<MetadataRow> functions = statements.lookUp(FUNCTIONS.replace("OIDS", oids));
    return functions.stream().allMatch(row -> row.flag(0))
        ? Optional.of(functions.stream().map(row -> row.text(1)).collect(joining(",")))
        : Optional.empty();
  }

  private Set<Long> oids(Pattern field) {
    Set<Long> oids = new TreeSet<>();
    field.matcher(text).results().forEach(found -> oids.add(Long.parseLong(found.group(1))));
    return oids;
  }
}
