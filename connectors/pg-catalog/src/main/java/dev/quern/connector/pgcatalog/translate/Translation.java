package dev.quern.connector.pgcatalog.translate;

import dev.quern.bi.backend.Query;
import dev.quern.bi.catalog.tables.ObjectNames;
import dev.quern.bi.catalog.tables.SystemTable;
import dev.quern.bi.catalog.tables.SystemType;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.PgType;
import dev.quern.model.error.QuernException;
import dev.quern.sql.SqlLimits;
import dev.quern.sql.SqlParser;
import dev.quern.sql.SqlParser.QueryContext;
import dev.quern.sql.SqlText;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A catalog query in DuckDB's SQL. It is written anew from what was parsed, so it is a SELECT, and
 * names no table or function but those of the catalog.
 *
 * @param relations all that it reads
 */
public record Translation(
    String sql, Set<SystemTable> relations, List<PgType> parameters, ColumnTypes types) {
  private static final int MOST_TOKENS = 50_000;

  /** PostgreSQL's types for the result's columns, where they are evident from the query. */
  public interface ColumnTypes {
    /** {@code index} starts at 0. */
    @Nullable SystemType of(int index, String name);
  }

  public static Translation of(Query query, Supplier<ObjectNames> names) {
    var context = new TranslationContext(query, names);
    QueryTranslator.Selection selection;
    try {
      selection = context.queries.query(parse(query.statement()));
    } catch (StackOverflowError e) {
      throw CatalogErrors.tooDeep();
    }
    List<Fragment> columns = selection.columns();
    return new Translation(
        selection.sql(),
        context.relations,
        context.parameterTypes.stream()
            .map(type -> type == PgType.UNKNOWN ? PgType.TEXT : type)
            .toList(),
        (index, name) ->
            index < columns.size() ? columns.get(index).type() : context.columnTypes.get(name));
  }

  /** Returns empty for text that is no valid catalog query. */
  static Optional<QueryContext> tryParse(SqlText statement) {
    try {
      return Optional.of(parse(statement));
    } catch (PgException invalid) {
      return Optional.empty();
    }
  }

  private static QueryContext parse(SqlText statement) {
    if (statement.tokens().size() > MOST_TOKENS) {
      throw new PgException(SqlState.PROGRAM_LIMIT_EXCEEDED, "the catalog query is too long");
    }
    try {
      SqlLimits.DEFAULT.check(statement);
    } catch (QuernException overLimit) {
      throw CatalogErrors.tooDeep();
    }
    if (statement.isExplain()) {
      throw CatalogErrors.unsupported("EXPLAIN", statement.tokens().get(0), statement);
    }
    return statement
        .parse(SqlParser::queryStatement, token -> CatalogErrors.syntax(token, statement))
        .query();
  }
}
