package dev.quern.sql;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Interruption;
import dev.quern.model.error.QuernException;
import dev.quern.sql.SqlParser.ExpressionContext;
import dev.quern.sql.SqlParser.QueryStatementContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.WritableToken;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/**
 * SQL text and its tokens. It is lexed once, when it is made, and parsed only on request. Lexing
 * never fails: a bad character or an unclosed quote is a token that no rule accepts.
 */
public final class SqlText {
  private static final IntervalSet COMMAND_WORDS =
      SqlParser._ATN.nextTokens(SqlParser._ATN.ruleToStartState[SqlParser.RULE_command]);

  private final String text;
  private final Language language;
  private final int offset;

  /** The last one is EOF. */
  private final List<Token> tokens;

  private final boolean commentsBalance;

  private SqlText(
      String text, Language language, int offset, List<Token> tokens, boolean commentsBalance) {
    this.commentsBalance = commentsBalance;
    this.text = text;
    this.language = language;
    this.offset = offset;
    this.tokens = Collections.unmodifiableList(tokens);
  }

  public static SqlText of(String text, Language language) {
    return lex(text, language, 0);
  }

  private static SqlText lex(String text, Language language, int offset) {
    SqlLexer lexer = LexerBase.create(text, language);
    var stream = new CommonTokenStream(lexer);
    stream.fill();
    readKeywordsInPathsAsNames(stream.getTokens());
    return new SqlText(text, language, offset, stream.getTokens(), lexer.commentsNest);
  }

  /** In {@code order.end}, neither word can be a keyword. */
  private static void readKeywordsInPathsAsNames(List<Token> tokens) {
    for (int i = 1; i + 1 < tokens.size(); i++) {
      if (tokens.get(i).getType() == SqlLexer.DOT) {
        for (Token beside : List.of(tokens.get(i - 1), tokens.get(i + 1))) {
          if (beside.getText().chars().allMatch(Character::isLetter)) {
            ((WritableToken) beside).setType(SqlLexer.WORD);
          }
        }
      }
    }
  }

  public String text() {
    return text;
  }

  public Language language() {
    return language;
  }

  /** Returns how many code points precede this text in the one that it was cut from. */
  public int offset() {
    return offset;
  }

  /** Returns the tokens, without blanks, comments or EOF. */
  public List<Token> tokens() {
    return tokens.subList(0, tokens.size() - 1);
  }

  /**
   * Returns each parameter with its number: that of {@code $n}, or for {@code ?} its place among
   * the question marks. A number too long to be meant is 0.
   */
  public Map<Token, Integer> parameters() {
    Map<Token, Integer> numbers = new LinkedHashMap<>();
    int marks = 0;
    for (Token token : tokens) {
      if (token.getType() == SqlLexer.PARAMETER) {
        String digits = token.getText().substring(1);
        if (digits.isEmpty()) {
          numbers.put(token, ++marks);
        } else {
          numbers.put(token, digits.length() > 5 ? 0 : Integer.parseInt(digits));
        }
      }
    }
    return numbers;
  }

  /** Names the quote or comment that is never closed, such as "quoted string", if there is one. */
  public Optional<String> unclosed() {
    for (Token token : tokens) {
      if (token.getType() == SqlLexer.UNRECOGNIZED && SqlErrors.unclosed(token).isPresent()) {
        return SqlErrors.unclosed(token);
      }
    }
    return commentsBalance ? Optional.empty() : Optional.of("/* comment");
  }

  /** Returns whether a token is a number, a string or a parameter. */
  public static boolean isConstant(Token token) {
    int type = token.getType();
    return type == SqlLexer.NUMBER || type == SqlLexer.STRING || type == SqlLexer.PARAMETER;
  }

  /** Splits a script at its semicolons, without parsing it. Empty statements are left out. */
  public List<SqlText> statements() {
    List<SqlText> statements = new ArrayList<>();
    int first = 0;
    for (Token token : tokens) {
      if (token.getType() == SqlLexer.SEMICOLON || token.getType() == Token.EOF) {
        if (token.getTokenIndex() > first) {
          statements.add(
              first == 0
                  ? before(token)
                  : cut(tokens.get(first - 1).getStopIndex() + 1, token.getStartIndex()));
        }
        first = token.getTokenIndex() + 1;
      }
    }
    return statements;
  }

  /** Returns the part of this text that a node of its tree covers. */
  public SqlText part(ParserRuleContext node) {
    return cut(node.getStart().getStartIndex(), node.getStop().getStopIndex() + 1);
  }

  /** Most messages are one statement and a semicolon, so the first part is not lexed again. */
  private SqlText before(Token end) {
    if (end.getType() == Token.EOF) {
      return this;
    }
    var eof = new CommonToken(end);
    eof.setType(Token.EOF);
    eof.setText("<EOF>");
    List<Token> kept = new ArrayList<>(tokens.subList(0, end.getTokenIndex()));
    kept.add(eof);
    return new SqlText(substring(0, end.getStartIndex()), language, offset, kept, commentsBalance);
  }

  private SqlText cut(int start, int end) {
    return lex(substring(start, end), language, offset + start);
  }

  private String substring(int start, int end) {
    return tokens.get(0).getInputStream().getText(Interval.of(start, end - 1));
  }

  /** Tells a session command from a query by its first words, so that no query is parsed for it. */
  public boolean isCommand() {
    if (type(0) != SqlLexer.SELECT) {
      return COMMAND_WORDS.contains(type(0));
    }
    boolean hasSchema =
        type(2) == SqlLexer.DOT && Quoting.name(tokens.get(1).getText()).equals("pg_catalog");
    int function = hasSchema ? 3 : 1;
    return type(function) == SqlLexer.SET_CONFIG && type(function + 1) == SqlLexer.OPEN_PAREN;
  }

  /** Tells a query by its first token, whether or not the rest parses. */
  public boolean isQuery() {
    return type(0) == SqlLexer.SELECT || type(0) == SqlLexer.WITH || type(0) == SqlLexer.OPEN_PAREN;
  }

  public boolean isExplain() {
    return type(0) == SqlLexer.EXPLAIN;
  }

  private int type(int index) {
    return index < tokens.size() ? tokens.get(index).getType() : Token.EOF;
  }

  /** Parses a query, or EXPLAIN of one. */
  public QueryStatementContext query() {
    return parse(SqlParser::queryStatement);
  }

  /** Parses a query that was written in a warehouse's dialect. */
  public QueryStatementContext query(Set<DialectFeature> features) {
    return parse(
        parser -> {
          parser.features = features;
          return parser.queryStatement();
        });
  }

  public ExpressionContext expression() {
    return parse(SqlParser::standaloneExpression).expression();
  }

  /**
   * Parses the text by a rule of the grammar. Check untrusted text against {@link SqlLimits} first.
   *
   * @throws QuernException with the place of a syntax error
   */
  public <T extends ParserRuleContext> T parse(Function<SqlParser, T> rule) {
    return parse(rule, SqlErrors::syntax);
  }

  /** Parses the text by a rule, and lets the caller word the error at the first wrong token. */
  public <T extends ParserRuleContext> T parse(
      Function<SqlParser, T> rule, Function<Token, RuntimeException> error) {
    SqlParser parser =
        new SqlParser(new CommonTokenStream(new ListTokenSource(tokens))) {
          @Override
          public void enterRule(ParserRuleContext context, int state, int rule) {
            Interruption.check();
            super.enterRule(context, state, rule);
          }
        };
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    try {
      return parseInEitherMode(parser, rule);
    } catch (ParseCancellationException e) {
      throw error.apply(((RecognitionException) requireNonNull(e.getCause())).getOffendingToken());
    } catch (StackOverflowError e) {
      throw new QuernException(ErrorCode.LIMIT_EXCEEDED, "The query nests too deeply", e);
    }
  }

  private static <T> T parseInEitherMode(SqlParser parser, Function<SqlParser, T> rule) {
    // The quick mode reads nearly everything; only the full one is sure that the text is wrong.
    parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
    try {
      return rule.apply(parser);
    } catch (ParseCancellationException quickModeFailed) {
      parser.reset();
      parser.getInterpreter().setPredictionMode(PredictionMode.LL);
      return rule.apply(parser);
    }
  }
}
