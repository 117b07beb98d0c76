package dev.quern.rewriter.syntax;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.function.Literals;
import dev.quern.sql.Language;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlErrors;
import dev.quern.sql.SqlLexer;
import dev.quern.sql.SqlLimits;
import dev.quern.sql.SqlText;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/** SQL text cut into tokens, with a value for each of its parameters. */
public final class ParameterizedSql {

  private static final Pattern POSITION = Pattern.compile("\\d{1,9}");

  /** Reading digits takes quadratic time, and no type holds nearly so many. */
  private static final int LONGEST_NUMBER = 2_000;

  private final SqlText sql;
  private final Map<Token, Literal> parameters = new HashMap<>();

  /** Binds the values to the parameters, which are written as {@code $1} or {@code ?}. */
  public ParameterizedSql(String sql, Language language, List<Literal> values) {
    this(sql, language, values, SqlLimits.DEFAULT);
  }

  public ParameterizedSql(String sql, Language language, List<Literal> values, SqlLimits limits) {
    if (sql.indexOf('\0') >= 0) {
      throw new QuernException(ErrorCode.SYNTAX_ERROR, "SQL cannot contain a NUL character");
    }
    this.sql = SqlText.of(sql, language);
    limits.check(this.sql);
    bindParameters(values);
  }

  /**
   * Returns the text without its constants. The shape keeps which of them are equal, since GROUP BY
   * must match the select list, and which could be positions. Statements of one shape parse alike.
   */
  public String shape() {
    StringBuilder shape = new StringBuilder(sql.text().length());
    Map<Literal, Integer> seen = new HashMap<>();
    for (Token token : sql.tokens()) {
      if (SqlText.isConstant(token)) {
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
    return sql.tokens().get(index).getText();
  }

  Literal literal(int index) {
    return literal(sql.tokens().get(index));
  }

  SqlText sql() {
    return sql;
  }

  static boolean couldBePosition(Token token) {
    return token.getType() == SqlLexer.NUMBER && POSITION.matcher(token.getText()).matches();
  }

  Literal literal(Token token) {
    return switch (token.getType()) {
      case SqlLexer.NUMBER -> number(token);
      case SqlLexer.STRING -> Literal.untyped(Quoting.string(token.getText(), sql.language()));
      case SqlLexer.PARAMETER -> requireNonNull(parameters.get(token));
      case SqlLexer.TRUE -> Literal.TRUE;
      case SqlLexer.FALSE -> Literal.FALSE;
      default -> Literal.NULL;
    };
  }

  private Literal number(Token token) {
    String text = token.getText().toLowerCase(Locale.ROOT);
    if (text.length() > LONGEST_NUMBER) {
      throw SqlErrors.at(token, ErrorCode.INVALID_VALUE, "The number has too many digits");
    }
    try {
      if (text.endsWith("bd")) {
        return Literal.of(new BigDecimal(text.substring(0, text.length() - 2)));
      }
      if (sql.language() == Language.QUERY && Character.isDigit(text.charAt(text.length() - 1))) {
        return Literals.inQuery(text);
      }
      return Literals.number(
          text.endsWith("d")
              ? text.replace("d", text.contains("e") ? "" : "e0")
              : text.replace("l", ""));
    } catch (QuernException | NumberFormatException e) {
      throw SqlErrors.at(token, ErrorCode.INVALID_VALUE, "The number is out of range");
    }
  }

  private void bindParameters(List<Literal> values) {
    int marks = 0;
    int needed = 0;
    for (Map.Entry<Token, Integer> parameter : sql.parameters().entrySet()) {
      Token token = parameter.getKey();
      int number = parameter.getValue();
      if (number < 1 || number > values.size()) {
        throw SqlErrors.at(
            token,
            ErrorCode.INVALID_REQUEST,
            "No value for parameter " + token.getText() + "; " + values.size() + " given");
      }
      parameters.put(token, values.get(number - 1));
      marks += token.getText().equals("?") ? 1 : 0;
      needed = Math.max(needed, number);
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
}
