package dev.quern.connector.pgcatalog.translate;

import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.quern.bi.backend.Caller;
import dev.quern.bi.catalog.QueryKind;
import dev.quern.bi.catalog.tables.SystemTable;
import dev.quern.bi.catalog.tables.SystemType;
import dev.quern.sql.ParseTrees;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlLexer;
import dev.quern.sql.SqlParser.CallContext;
import dev.quern.sql.SqlParser.ColumnContext;
import dev.quern.sql.SqlParser.NamedQueryContext;
import dev.quern.sql.SqlParser.QualifiedNameContext;
import dev.quern.sql.SqlParser.QueryContext;
import dev.quern.sql.SqlParser.TableContext;
import dev.quern.sql.SqlParser.TypeContext;
import dev.quern.sql.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/**
 * Tells the catalog's queries from those on views. It sees every query, so it parses only one that
 * has a word of the catalog, and only once for each shape. Safe for concurrent use.
 */
public final class CatalogQueryDetector {
  private static final long MOST_CACHED_CHARACTERS = 1_000_000;
  private static final Set<String> SYSTEM_SCHEMAS =
      Set.of(SystemTable.PG_CATALOG, SystemTable.INFORMATION_SCHEMA);

  private final Cache<String, QueryKind> byShape =
      Caffeine.newBuilder()
          .maximumWeight(MOST_CACHED_CHARACTERS)
          .<String, QueryKind>weigher((shape, any) -> shape.length())
          .build();

  public QueryKind kindOf(SqlText statement) {
    if (Ping.of(statement).isPresent()) {
      return QueryKind.PING;
    } else if (!hasSystemWord(statement)) {
      return QueryKind.VIEWS;
    }
    String shape =
        statement.tokens().stream()
            .map(token -> SqlText.isConstant(token) ? "\1" + token.getType() : token.getText())
            .collect(joining("\0"));
    QueryKind kind = byShape.getIfPresent(shape);
    if (kind == null) {
      kind =
          Translation.tryParse(statement)
              .map(CatalogQueryDetector::classify)
              .orElseGet(() -> seemsToReadCatalog(statement) ? QueryKind.CATALOG : QueryKind.VIEWS);
      byShape.put(shape, kind);
    }
    return kind;
  }

  private static boolean hasSystemWord(SqlText statement) {
    for (Token token : statement.tokens()) {
      if (SqlText.isConstant(token) || token.getType() == SqlLexer.UNRECOGNIZED) {
        continue;
      }
      String word = Quoting.name(token.getText());
      if (word.startsWith("pg_")
          || word.equals(SystemTable.INFORMATION_SCHEMA)
          || word.equals(Caller.DATABASE)
          || isSystemType(word)
          || CatalogFunctions.isSystem(word)) {
        return true;
      }
    }
    return false;
  }

  /** Decides only who words the error for text that is too long or does not parse. */
  private static boolean seemsToReadCatalog(SqlText statement) {
    List<Token> tokens = statement.tokens();
    return statement.isQuery()
        && IntStream.range(1, tokens.size())
            .filter(i -> tokens.get(i - 1).getType() == SqlLexer.FROM)
            .mapToObj(i -> tokens.get(i).getText().toLowerCase(Locale.ROOT))
            .anyMatch(name -> SYSTEM_SCHEMAS.contains(name) || isSystemTable(List.of(name)));
  }

  private static QueryKind classify(QueryContext query) {
    List<List<String>> tables = tables(query);
    if (!tables.isEmpty()) {
      return tables.stream().anyMatch(CatalogQueryDetector::isSystemTable)
          ? QueryKind.CATALOG
          : QueryKind.VIEWS;
    }
    Set<String> used =
        ParseTrees.findAll(query, QualifiedNameContext.class).stream()
            .filter(CatalogQueryDetector::isSystemUse)
            .map(Quoting::lastPart)
            .collect(Collectors.toSet());
    if (used.isEmpty()) {
      return QueryKind.VIEWS;
    }
    return used.equals(Set.of("current_user")) ? QueryKind.CURRENT_USER : QueryKind.CATALOG;
  }

  /** Returns the names of the tables that a query reads, other than those of its WITH clauses. */
  private static List<List<String>> tables(QueryContext query) {
    Map<String, Integer> commonTableEnds = new HashMap<>();
    for (NamedQueryContext common : ParseTrees.findAll(query, NamedQueryContext.class)) {
      commonTableEnds.merge(
          Quoting.name(common.name()), common.getStop().getTokenIndex(), Math::min);
    }
    List<List<String>> tables = new ArrayList<>();
    for (TableContext table : ParseTrees.findAll(query, TableContext.class)) {
      if (table.qualifiedName() != null && table.arguments == null) {
        List<String> path = Quoting.parts(table.qualifiedName());
        int defined = commonTableEnds.getOrDefault(path.get(0), Integer.MAX_VALUE);
        if (path.size() > 1 || table.getStart().getTokenIndex() < defined) {
          tables.add(path);
        }
      }
    }
    return tables;
  }

  /** An unknown table of a system schema counts, so that the error says what is missing. */
  private static boolean isSystemTable(List<String> path) {
    return SystemTable.find(path).isPresent()
        || (path.size() > 1 && SYSTEM_SCHEMAS.contains(path.get(path.size() - 2)));
  }

  /** Returns whether the name is that of a system function or type, and is used as one. */
  private static boolean isSystemUse(QualifiedNameContext path) {
    String name = Quoting.lastPart(path);
    ParserRuleContext use = path.getParent();
    if (use instanceof TypeContext) {
      return isSystemType(name);
    }
    boolean isCall =
        use instanceof CallContext
            || (use instanceof TableContext table && table.arguments != null)
            || (use instanceof ColumnContext column && CatalogFunctions.isKeyword(column));
    return isCall && CatalogFunctions.isSystem(name);
  }

  private static boolean isSystemType(String name) {
    return name.equals("oid") || (name.startsWith("reg") && SystemType.find(name).isPresent());
  }
}
