package dev.quern.connector.pgcatalog.translate;

import static java.util.stream.Collectors.joining;

import dev.quern.bi.catalog.tables.PgQuoting;
import dev.quern.bi.catalog.tables.SystemTable;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlParser.AliasContext;
import dev.quern.sql.SqlParser.JoinContext;
import dev.quern.sql.SqlParser.NameListContext;
import dev.quern.sql.SqlParser.QueryContext;
import dev.quern.sql.SqlParser.RelationContext;
import dev.quern.sql.SqlParser.TableContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates what stands after FROM. */
record TableTranslator(TranslationContext context) {
  /** DuckDB cannot be interrupted while it orders joins. */
  private static final int MOST_TABLES = 128;

  /** The prefix keeps a name that is used outside its WITH from reaching a table of DuckDB's. */
  static String commonTableName(String name) {
    return PgQuoting.name("with " + name);
  }

  static String columnNames(@Nullable NameListContext names) {
    return names == null
        ? ""
        : names.name().stream()
            .map(name -> PgQuoting.name(Quoting.name(name)))
            .collect(joining(", ", "(", ")"));
  }

  String relation(RelationContext relation) {
    var sql = new StringBuilder(table(relation.table()));
    for (JoinContext join : relation.join()) {
      sql.append(join.NATURAL() == null ? " " : " NATURAL ").append(kind(join)).append(" JOIN ");
      sql.append(join.table() == null ? relation(join.relation()) : table(join.table()));
      if (join.USING() != null) {
        sql.append(" USING ").append(columnNames(join.nameList()));
      } else if (join.ON() != null) {
        sql.append(" ON ").append(context.sql(join.expression()));
      }
    }
    return sql.toString();
  }

  private static String kind(JoinContext join) {
    if (join.CROSS() != null) {
      return "CROSS";
    }
    return join.joinKind().getChildCount() == 0 ? "INNER" : join.joinKind().getStart().getText();
  }

  /** Translates a subquery whose columns the rest of the statement can name. */
  String derived(QueryContext query) {
    QueryTranslator.Selection selection = context.queries.subquery(query);
    for (Fragment column : selection.columns()) {
      context.columnTypes.compute(column.name(), (name, earlier) -> column.type());
    }
    return selection.sql();
  }

  /** DuckDB needs no LATERAL, and ONLY changes nothing, since no catalog table inherits. */
  private String table(TableContext table) {
    if (++context.tableMentions > MOST_TABLES) {
      throw new PgException(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "a catalog query may read " + MOST_TABLES + " tables at most");
    }
    AliasContext written = table.alias();
    String columns = written == null ? "" : columnNames(written.nameList());
    if (table.qualifiedName() == null) {
      String sql =
          table.query() != null ? derived(table.query()) : "(" + relation(table.relation()) + ")";
      return written == null
          ? sql
          : sql + " AS " + PgQuoting.name(Quoting.name(written.name())) + columns;
    }
    String name = Quoting.lastPart(table.qualifiedName());
    String alias = PgQuoting.name(written == null ? name : Quoting.name(written.name()));
    String sql =
        table.arguments == null
            ? named(Quoting.parts(table.qualifiedName()))
            : function(name, table, alias);
    return sql + " AS " + alias + columns;
  }

  private String named(List<String> path) {
    if (path.size() == 1 && context.commonTables.contains(path.get(0))) {
      return commonTableName(path.get(0));
    }
    SystemTable table =
        SystemTable.find(path)
            .orElseThrow(
                () ->
                    new PgException(
                        SqlState.UNDEFINED_TABLE,
                        "relation \"%s\" does not exist in the catalog, and a catalog query cannot read views"
                            .formatted(String.join(".", path))));
    context.columnTypes.putAll(table.columns());
    return context.read(table);
  }

  /** If the function gives one column, that column takes the name of the table. */
  private String function(String name, TableContext table, String alias) {
    if (table.tableArgument().stream().anyMatch(argument -> argument.name() != null)) {
      throw new PgException(
          SqlState.FEATURE_NOT_SUPPORTED,
          "a catalog query cannot read views, or name the arguments of " + name);
    }
    CallTranslator.Call call =
        context.calls.plain(
            name,
            context.translate(
                table.tableArgument().stream().map(argument -> argument.expression()).toList()));
    String value = call.value().sql();
    String columns =
        switch (call.shape()) {
          case VALUE -> value + " AS " + alias;
          case VALUES -> "unnest(" + value + ") AS " + alias;
          case RECORDS -> "unnest(" + value + ", max_depth := 2)";
        };
    String number =
        call.shape() == CatalogFunctions.Shape.VALUE
            ? "1"
            : "generate_subscripts(" + value + ", 1)";
    return "(SELECT "
        + columns
        + (table.ORDINALITY() == null ? ")" : ", " + number + " AS ordinality)");
  }
}
