package dev.quern.connector.pgcatalog.translate;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.sql.SqlText;
import org.antlr.v4.runtime.Token;

/** Words the errors of catalog queries as PostgreSQL's clients expect them. */
final class CatalogErrors {
  private CatalogErrors() {}

  static PgException syntax(Token token, SqlText statement) {
    String place =
        token.getType() == Token.EOF ? "end of input" : "or near \"" + token.getText() + "\"";
    String message = "syntax error at " + place + " of a catalog query";
    return new PgException(SqlState.SYNTAX_ERROR, message, position(token, statement));
  }

  static PgException unsupported(String what, Token token, SqlText statement) {
    String message = what + " is not supported in a catalog query";
    return new PgException(SqlState.FEATURE_NOT_SUPPORTED, message, position(token, statement));
  }

  static PgException tooDeep() {
    return new PgException(
        SqlState.PROGRAM_LIMIT_EXCEEDED, "the catalog query is nested too deeply");
  }

  private static int position(Token token, SqlText statement) {
    return statement.offset() + token.getStartIndex() + 1;
  }
}
