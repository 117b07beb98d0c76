package dev.quern.rewriter.syntax;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Position;
import dev.quern.model.error.QuernException;
import dev.quern.sql.DialectFeature;
import dev.quern.sql.SqlParser.ExpressionContext;
import dev.quern.sql.SqlParser.QueryStatementContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlBasicVisitor;

/**
 * A query or an expression as Calcite's syntax tree.
 *
 * @param tables the parts of each table's name, by the one identifier that the tree calls it
 * @param arguments those of the tables that are called, by the same identifier
 * @param parameters those that a definition reads
 * @param doubleQuoted the strings that were written in double quotes
 */
public record ParsedSql(
    SqlNode tree,
    ConstantSources constants,
    Map<String, List<String>> tables,
    Map<String, List<Argument>> arguments,
    Set<String> parameters,
    Set<String> doubleQuoted,
    boolean isExplain) {
  public static ParsedSql query(ParameterizedSql sql) {
    return query(sql, Set.of());
  }

  /** Reads a query that was written in a warehouse's dialect. */
  public static ParsedSql query(ParameterizedSql sql, Set<DialectFeature> features) {
    return query(sql, features, Set.of());
  }

  /** Reads a query in which some names, given in lower case, are parameters. */
  public static ParsedSql query(
      ParameterizedSql sql, Set<DialectFeature> features, Set<String> parameters) {
    QueryStatementContext statement = sql.sql().query(features);
    NodeFactory nodes = new NodeFactory(sql, statement, features, parameters);
    return nodes.finish(
        new QueryBuilder(nodes).query(statement.query()), statement.EXPLAIN() != null);
  }

  public static ParsedSql expression(ParameterizedSql sql) {
    return expression(sql, Set.of());
  }

  public static ParsedSql expression(ParameterizedSql sql, Set<String> parameters) {
    ExpressionContext expression = sql.sql().expression();
    NodeFactory nodes = new NodeFactory(sql, expression, Set.of(), parameters);
    return nodes.finish(new QueryBuilder(nodes).expression(expression), false);
  }

  /**
   * Refuses what may be meant as a column and is not one: a parameter of the same name, or double
   * quotes, which make a string in Spark.
   */
  public void rejectUnclearNames(Predicate<String> isName) {
    for (String name : parameters) {
      if (isName.test(name)) {
        throw new QuernException(
            ErrorCode.INVALID_DEFINITION,
            "'"
                + name
                + "' could be the parameter or the column of that name; rename the parameter");
      }
    }
    for (String text : doubleQuoted) {
      if (isName.test(text)) {
        throw new QuernException(
            ErrorCode.INVALID_DEFINITION,
            "\"%1$s\" is a string, not the column; write `%1$s` in backticks for the column, or '%1$s' for the text"
                .formatted(text));
      }
    }
  }

  /** Returns where a column is first named, or else where the statement starts. */
  public Position firstMention(String column) {
    List<Position> mentions = new ArrayList<>();
    tree.accept(
        new SqlBasicVisitor<Boolean>() {
          @Override
          public Boolean visit(SqlIdentifier name) {
            SqlParserPos at = name.getParserPosition();
            return name.names.get(name.names.size() - 1).equalsIgnoreCase(column)
                && at.getLineNum() > 0
                && mentions.add(new Position(at.getLineNum(), at.getColumnNum()));
          }
        });
    return mentions.isEmpty() ? new Position(1, 1) : mentions.get(0);
  }
}
