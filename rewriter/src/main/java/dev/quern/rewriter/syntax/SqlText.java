package dev.quern.rewriter.syntax;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Interruption;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.syntax.SqlGrammarParser.StandaloneExpressionContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.StatementContext;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Parses queries, in PostgreSQL's dialect, and the Spark SQL of definitions. */
public final class SqlText {

  private static final Set<String> WRITES =
      Set.of(
          "insert",
          "update",
          "delete",
          "merge",
          "create",
          "alter",
          "drop",
          "truncate",
          "copy",
          "grant",
          "revoke");

  /** Legal SQL that the grammar lacks. It only words the error for text that did not parse. */
  private static final Pattern NOT_SUPPORTED =
      Pattern.compile("(?i)\\b(LATERAL|WITH\\s+TIES|SYMMETRIC|QUALIFY|COLLATE|SIMILAR\\s+TO)\\b");

  private SqlText() {}

  public static ParsedSql query(Tokens tokens) {
    Nodes nodes = new Nodes(tokens);
    StatementContext statement = parse(tokens, SqlGrammarParser::statement);
    return nodes.finish(new QueryBuilder(nodes).query(statement.query()), statement);
  }

  public static ParsedSql expression(Tokens tokens) {
    Nodes nodes = new Nodes(tokens);
    StandaloneExpressionContext root = parse(tokens, SqlGrammarParser::standaloneExpression);
    return nodes.finish(new QueryBuilder(nodes).expression(root.expression()), root);
  }

  static <T> T parse(Tokens tokens, Function<SqlGrammarParser, T> rule) {
    SqlGrammarParser parser =
        new SqlGrammarParser(tokens.stream()) {
          @Override
          public void enterRule(ParserRuleContext context, int state, int rule) {
            Interruption.check();
            super.enterRule(context, state, rule);
          }
        };
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    // The quick mode reads nearly everything; only the full one is sure that the text is wrong.
    parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
    try {
      return rule.apply(parser);
    } catch (ParseCancellationException quickModeFailed) {
      parser.reset();
      parser.getInterpreter().setPredictionMode(PredictionMode.LL);
      try {
        return rule.apply(parser);
      } catch (ParseCancellationException e) {
        throw syntaxError(
            ((RecognitionException) requireNonNull(e.getCause())).getOffendingToken(),
            tokens.sql());
      }
    }
  }

  private static QuernException syntaxError(Token token, String sql) {
    String text = token.getText();
    Matcher known = NOT_SUPPORTED.matcher(sql);
    if (known.find()) {
      return new QuernException(
              ErrorCode.UNSUPPORTED,
              "Cannot read the query at '" + text + "'; " + known.group() + " is not supported")
          .at(Nodes.place(token));
    }
    if (WRITES.contains(text.toLowerCase(Locale.ROOT))) {
      return new QuernException(
              ErrorCode.READ_ONLY, "Metric views are read-only; " + text + " is not allowed")
          .at(Nodes.place(token));
    }
    String message;
    if (token.getType() == Token.EOF) {
      message = "Syntax error at the end of the text";
    } else if (Set.of("'", "\"", "`").contains(text)) {
      message = "Syntax error: the quote " + text + " is empty or never closed";
    } else {
      message = "Syntax error at '" + text + "'";
    }
    return new QuernException(ErrorCode.SYNTAX_ERROR, message).at(Nodes.place(token));
  }
}
