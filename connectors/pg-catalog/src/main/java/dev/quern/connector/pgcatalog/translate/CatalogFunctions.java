package dev.quern.connector.pgcatalog.translate;

import static java.util.stream.Collectors.toSet;

import dev.quern.bi.catalog.tables.CatalogFile;
import dev.quern.bi.catalog.tables.PgQuoting;
import dev.quern.bi.catalog.tables.SystemType;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.sql.SqlParser.ColumnContext;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that catalog queries may call, as {@code functions.txt} defines them. */
final class CatalogFunctions {
  /** What a call gives: one value, or rows of one column or of several. */
  enum Shape {
    VALUE,
    VALUES,
    RECORDS
  }

  /**
   * @param arities empty for any number of arguments
   * @param template null if DuckDB's function of the same name does the job
   */
  record Definition(
      Set<Integer> arities,
      @Nullable SystemType type,
      @Nullable String template,
      Shape shape,
      boolean isSystem) {}

  private static final Pattern ENTRY =
      Pattern.compile("([\\w ]+)\\(([\\d,*]+)\\) (\\S+)(?: = (.*))?");
  private static final Map<String, Definition> ALL = load();

  private CatalogFunctions() {}

  static Definition find(String name, int arity) {
    Definition found = ALL.get(name);
    if (found == null || !(found.arities().isEmpty() || found.arities().contains(arity))) {
      throw new PgException(
          SqlState.UNDEFINED_FUNCTION,
          "function %s with %d argument(s) does not exist in the catalog".formatted(name, arity));
    }
    return found;
  }

  /** Returns whether a function reports on the connection or the catalog. */
  static boolean isSystem(String name) {
    Definition found = ALL.get(name);
    return found != null
        ? found.isSystem()
        : name.startsWith("to_reg") || name.equals("set_config");
  }

  /**
   * Returns whether a column is really a function that is called without parentheses, like {@code
   * current_user}.
   */
  static boolean isKeyword(ColumnContext column) {
    String name = column.getText().toLowerCase(Locale.ROOT);
    Definition found = ALL.get(name);
    return found != null && found.arities().contains(0) && PgQuoting.RESERVED.contains(name);
  }

  private static Map<String, Definition> load() {
    Map<String, Definition> all = new HashMap<>();
    String section = "";
    for (String line : CatalogFile.entries(CatalogFunctions.class, "functions.txt")) {
      Matcher entry = ENTRY.matcher(line);
      if (line.startsWith("[")) {
        section = line;
      } else if (entry.matches()) {
        Definition definition = definition(entry, section);
        Arrays.stream(entry.group(1).split(" ", -1)).forEach(name -> all.put(name, definition));
      } else {
        throw new IllegalStateException("not a function: " + line);
      }
    }
    return Map.copyOf(all);
  }

  private static Definition definition(Matcher entry, String section) {
    Set<Integer> arities =
        entry.group(2).equals("*")
            ? Set.of()
            : Stream.of(entry.group(2).split(",", -1)).map(Integer::valueOf).collect(toSet());
    SystemType type = SystemType.find(entry.group(3)).orElse(null);
    Shape ofRows = entry.group(3).equals("record") ? Shape.RECORDS : Shape.VALUES;
    Shape shape = section.contains("rows") ? ofRows : Shape.VALUE;
    return new Definition(arities, type, entry.group(4), shape, section.contains("system"));
  }
}
