package dev.quern.rewriter.syntax;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.LimitText;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.function.Language;
import dev.quern.rewriter.function.Literals;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.WritableToken;

/** SQL text cut into tokens, with a value for each of its parameters. */
public final class Tokens {

  private static final Pattern POSITION = Pattern.compile("\\d{1,9}");

  /** Reading digits takes quadratic time, and no type holds nearly so many. */
  private static final int LONGEST_NUMBER = 2_000;

  private final String sql;
  private final Language language;
  private final CommonTokenStream stream;
  private final Map<Token, Literal> parameters = new HashMap<>();

  /** {@code $1} or {@code ?} stand for the values. */
  public Tokens(String sql, Language language, List<Literal> values) {
    this(sql, language, values, SqlLimits.DEFAULT);
  }

  public Tokens(String sql, Language language, List<Literal> values, SqlLimits limits) {
    if (sql.indexOf('\0') >= 0) {
      throw new QuernException(ErrorCode.SYNTAX_ERROR, "SQL cannot contain a NUL character");
    }
    this.sql = sql;
    this.language = language;
    this.stream = new CommonTokenStream(Lexers.of(sql, language));
    stream.fill();
    checkBrackets(stream.getTokens(), limits);
    readKeywordsInPathsAsNames(stream.getTokens());
    bindParameters(values);
  }

  /**
   * The text without its constants. It keeps which of them are equal, since GROUP BY must match the
   * select list, and which could be positions. Statements of one shape parse alike.
   */
  public String shape() {
    StringBuilder shape = new StringBuilder(sql.length());
    Map<Literal, Integer> seen = new HashMap<>();
    for (Token token : stream.getTokens()) {
      if (isConstant(token)) {
        shape.append('\0').append(token.getType()).append(couldBePosition(token) ? '#' : ':');
        shape.append(seen.computeIfAbsent(literal(token), first -> seen.size()));
      } else {
        shape.append(token.getText());
      }
      shape.append('\0');
    }
    return shape.toString();
  }

  public String text(int index) {
    return stream.get(index).getText();
  }

  Literal literal(int index) {
    return literal(stream.get(index));
  }

  String sql() {
    return sql;
  }

  Language language() {
    return language;
  }

  CommonTokenStream stream() {
    return stream;
  }

  static boolean isConstant(Token token) {
    int type = token.getType();
    return type == SqlGrammarLexer.NUMBER
        || type == SqlGrammarLexer.STRING
        || type == SqlGrammarLexer.PARAMETER;
  }

  static boolean couldBePosition(Token token) {
    return token.getType() == SqlGrammarLexer.NUMBER && POSITION.matcher(token.getText()).matches();
  }

  Literal literal(Token token) {
    return switch (token.getType()) {
      case SqlGrammarLexer.NUMBER -> number(token);
      case SqlGrammarLexer.STRING -> Literal.untyped(Quoting.string(token.getText(), language));
      case SqlGrammarLexer.PARAMETER -> requireNonNull(parameters.get(token));
      case SqlGrammarLexer.TRUE -> Literal.TRUE;
      case SqlGrammarLexer.FALSE -> Literal.FALSE;
      default -> Literal.NULL;
    };
  }

  private Literal number(Token token) {
    String text = token.getText().toLowerCase(Locale.ROOT);
    if (text.length() > LONGEST_NUMBER) {
      throw Nodes.error(ErrorCode.INVALID_VALUE, "The number has too many digits", token);
    }
    try {
      if (text.endsWith("bd")) {
        return Literal.of(new BigDecimal(text.substring(0, text.length() - 2)));
      }
      if (language == Language.QUERY && Character.isDigit(text.charAt(text.length() - 1))) {
        return Literals.inQuery(text);
      }
      return Literals.number(
          text.endsWith("d")
              ? text.replace("d", text.contains("e") ? "" : "e0")
              : text.replace("l", ""));
    } catch (QuernException | NumberFormatException e) {
      throw Nodes.error(ErrorCode.INVALID_VALUE, "The number is out of range", token);
    }
  }

  private void bindParameters(List<Literal> values) {
    int marks = 0;
    int needed = 0;
    for (Token token : stream.getTokens()) {
      if (token.getType() == SqlGrammarLexer.PARAMETER) {
        String text = token.getText();
        int number =
            text.equals("?")
                ? ++marks
                : text.length() > 6 ? 0 : Integer.parseInt(text.substring(1));
        if (number < 1 || number > values.size()) {
          throw Nodes.error(
              ErrorCode.INVALID_REQUEST,
              "No value for parameter " + text + "; " + values.size() + " given",
              token);
        }
        parameters.put(token, values.get(number - 1));
        needed = Math.max(needed, number);
      }
    }
    if (marks > 0 && marks < parameters.size()) {
      throw new QuernException(ErrorCode.SYNTAX_ERROR, "Write parameters as ? or as $1, not both");
    }
    if (needed < values.size()) {
      throw new QuernException(
          ErrorCode.INVALID_REQUEST,
          "The query takes " + needed + " parameters; " + values.size() + " given");
    }
  }

  private static void checkBrackets(List<Token> tokens, SqlLimits limits) {
    Deque<Bracket> open = new ArrayDeque<>();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      switch (token.getText()) {
        case "(", "[" -> {
          open.push(new Bracket(i > 0 && tokens.get(i - 1).getType() == SqlGrammarLexer.IN));
          if (open.size() > limits.nesting()) {
            throw Nodes.error(
                ErrorCode.LIMIT_EXCEEDED,
                "Parentheses nest more than "
                    + limits.nesting()
                    + " deep"
                    + LimitText.key("sql_nesting"),
                token);
          }
        }
        case ")", "]" -> open.poll();
        case "," -> {
          Bracket list = open.peek();
          if (list != null && list.followsIn && ++list.items > limits.inList()) {
            throw Nodes.error(
                ErrorCode.LIMIT_EXCEEDED,
                "An IN list has more than " + limits.inList() + " items" + LimitText.key("in_list"),
                token);
          }
        }
        default -> {}
      }
    }
  }

  /** In {@code order.end}, neither word can be a keyword. */
  private static void readKeywordsInPathsAsNames(List<Token> tokens) {
    for (int i = 1; i + 1 < tokens.size(); i++) {
      if (tokens.get(i).getType() == SqlGrammarLexer.DOT) {
        for (Token beside : List.of(tokens.get(i - 1), tokens.get(i + 1))) {
          if (beside.getText().chars().allMatch(Character::isLetter)) {
            ((WritableToken) beside).setType(SqlGrammarLexer.WORD);
          }
        }
      }
    }
  }

  private static final class Bracket {
    final boolean followsIn;
    int items = 1;

    Bracket(boolean followsIn) {
      this.followsIn = followsIn;
    }
  }
}
