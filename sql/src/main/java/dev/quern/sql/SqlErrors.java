package dev.quern.sql;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Position;
import dev.quern.model.error.QuernException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** Makes errors that point at a place in SQL text. */
public final class SqlErrors {
  private static final Pattern WRITE_VERB =
      Pattern.compile("insert|update|delete|merge|create|alter|drop|truncate|copy|grant|revoke");

  private SqlErrors() {}

  public static Position position(Token token) {
    return new Position(token.getLine(), token.getCharPositionInLine() + 1);
  }

  public static QuernException at(Token token, ErrorCode code, String message) {
    return new QuernException(code, message).at(position(token));
  }

  public static QuernException invalidQuery(ParserRuleContext node, String message) {
    return at(node.getStart(), ErrorCode.INVALID_QUERY, message);
  }

  public static QuernException unsupported(String what, ParserRuleContext node) {
    return at(node.getStart(), ErrorCode.UNSUPPORTED, what + " is not supported");
  }

  /** Names what a token opens, if it is a quote or a comment that is never closed. */
  public static Optional<String> unclosed(Token token) {
    if (token.getType() != SqlLexer.UNRECOGNIZED) {
      return Optional.empty();
    }
    String text = token.getText();
    return Optional.ofNullable(
        switch (text) {
          case "'", "e'", "E'" -> "quoted string";
          case "\"", "`" -> "quoted identifier";
          case "/*" -> "/* comment";
          default -> text.startsWith("$") && text.length() > 1 ? "dollar-quoted string" : null;
        });
  }

  static QuernException syntax(Token token) {
    String text = token.getText();
    if (WRITE_VERB.matcher(text.toLowerCase(Locale.ROOT)).matches()) {
      return at(
          token, ErrorCode.READ_ONLY, "Metric views are read-only; " + text + " is not allowed");
    }
    String message;
    if (token.getType() == Token.EOF) {
      message = "Syntax error at the end of the text";
    } else if (token.getType() == SqlLexer.UNRECOGNIZED && "'\"`".indexOf(text.charAt(0)) >= 0) {
      message = "Syntax error: the quote " + text.charAt(0) + " is empty or never closed";
    } else {
      message = "Syntax error at '" + text + "'";
    }
    return at(token, ErrorCode.SYNTAX_ERROR, message);
  }
}
