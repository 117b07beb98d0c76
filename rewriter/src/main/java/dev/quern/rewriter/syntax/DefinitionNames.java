package dev.quern.rewriter.syntax;

import static java.util.stream.Collectors.joining;

import dev.quern.model.error.QuernException;
import dev.quern.model.table.TableName;
import dev.quern.sql.Language;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;

/** How definitions spell the names of tables and columns. */
public final class DefinitionNames {
  private static final String PART = "`((?:[^`]|``)+)`|([^\\s.`()]+)";
  private static final Pattern NAME = Pattern.compile("(?:" + PART + ")(?:\\.(?:" + PART + "))*");
  private static final Pattern PARTS = Pattern.compile(PART);

  private DefinitionNames() {}

  /** Reads text as the name of a table, or returns empty if it is a query. */
  public static Optional<TableName> table(String text) {
    if (!NAME.matcher(text.strip()).matches()) {
      return Optional.empty();
    }
    Stream<String> parts =
        PARTS
            .matcher(text)
            .results()
            .map(part -> part.group(1) == null ? part.group() : part.group(1).replace("``", "`"));
    return Optional.of(new TableName(parts.toList()));
  }

  public static String written(TableName table) {
    return table.parts().stream()
        .map(part -> part.matches("\\w+") ? part : quoted(part))
        .collect(joining("."));
  }

  /** Returns the column's name, in backticks if it would mean anything else without them. */
  public static String written(String column) {
    return column.matches("[A-Za-z_]\\w*") && readsAsColumn(column) ? column : quoted(column);
  }

  private static boolean readsAsColumn(String word) {
    try {
      return ParsedSql.expression(new ParameterizedSql(word, Language.DEFINITION, List.of())).tree()
          instanceof SqlIdentifier;
    } catch (QuernException keyword) {
      return false;
    }
  }

  private static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
