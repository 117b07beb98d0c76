package dev.quern.rewriter.syntax;

/** Parses queries, in PostgreSQL's dialect, and the Spark SQL of definitions. */
public final class SqlText {
  private SqlText() {}

  public static ParsedSql query(Tokens tokens) {
    return ParsedSql.query(tokens);
  }

  public static ParsedSql expression(Tokens tokens) {
    return ParsedSql.expression(tokens);
  }
}
