package dev.quern.rewriter.syntax;

import com.google.common.collect.Lists;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.sql.Language;
import dev.quern.sql.ParseTrees;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlErrors;
import dev.quern.sql.SqlLexer;
import dev.quern.sql.SqlLimits;
import dev.quern.sql.SqlParser.CallContext;
import dev.quern.sql.SqlParser.CastContext;
import dev.quern.sql.SqlParser.ExpressionContext;
import dev.quern.sql.SqlParser.ExtractContext;
import dev.quern.sql.SqlParser.LikeContext;
import dev.quern.sql.SqlParser.SubstringContext;
import dev.quern.sql.SqlParser.TypeContext;
import dev.quern.sql.SqlText;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;

/**
 * Restates standard SQL, with the functions that Ossie adds, as the Spark SQL of definitions. What
 * engines disagree on and the standard leaves open keeps Spark's meaning. Lines stay where they
 * are.
 */
public final class StandardSql {
  /** Stands for the star in {@code COUNT(orders.*)}. */
  public static final String ALL_COLUMNS = "*";

  private static final Set<Integer> BEFORE_SUBSCRIPT =
      Set.of(
          SqlLexer.WORD,
          SqlLexer.QUOTED_NAME,
          SqlLexer.CLOSE_PAREN,
          SqlLexer.CLOSE_BRACKET,
          SqlLexer.ARRAY);

  private final SqlText sql;
  private final List<Token> tokens;

  /** The new text of each token. */
  private final String[] texts;

  private StandardSql(String text, Language language) {
    this.sql = SqlText.of(text, language);
    this.tokens = sql.tokens();
    this.texts = tokens.stream().map(Token::getText).toArray(String[]::new);
    SqlLimits.DEFAULT.check(sql);
  }

  public static String expression(String text) {
    StandardSql quoted = new StandardSql(requoted(text), Language.DEFINITION);
    return quoted.restated(quoted.sql.expression());
  }

  /** Restates a table's name or a query. */
  public static String source(String text) {
    String spark = requoted(text);
    if (DefinitionNames.table(spark).isPresent()) {
      return spark;
    }
    StandardSql quoted = new StandardSql(spark, Language.DEFINITION);
    return quoted.restated(quoted.sql.query());
  }

  /** Double quotes make a name, and a backslash in a string is just that. */
  private static String requoted(String text) {
    StandardSql standard = new StandardSql(text, Language.QUERY);
    for (int i = 0; i < standard.texts.length; i++) {
      i = standard.requote(i);
    }
    return standard.written();
  }

  /** Returns the index of the last token that it has dealt with. */
  private int requote(int index) {
    Token token = tokens.get(index);
    if (SqlErrors.unclosed(token).isPresent()) {
      throw SqlErrors.at(
          token, ErrorCode.SYNTAX_ERROR, "Syntax error: " + token.getText() + " is never closed");
    }
    switch (token.getType()) {
      case SqlLexer.STRING ->
          texts[index] = string(Quoting.string(token.getText(), Language.QUERY));
      case SqlLexer.QUOTED_NAME -> texts[index] = name(Quoting.name(token.getText()));
      case SqlLexer.CARET -> throw unclear(token, "^", "POWER(x, y)");
      case SqlLexer.OPEN_BRACKET -> {
        return bracketedName(index);
      }
      default -> {}
    }
    if (token.getType() == SqlLexer.STAR && isCountOfTable(index)) {
      texts[index] = name(ALL_COLUMNS);
    }
    return index;
  }

  private boolean isCountOfTable(int star) {
    return star >= 4
        && tokens.get(star - 1).getType() == SqlLexer.DOT
        && tokens.get(star - 3).getType() == SqlLexer.OPEN_PAREN
        && texts[star - 4].equalsIgnoreCase("count");
  }

  /** Some converters write {@code [Orders].[amount]}, and call it standard. */
  private int bracketedName(int open) {
    int close = open;
    while (close < tokens.size() && tokens.get(close).getType() != SqlLexer.CLOSE_BRACKET) {
      close++;
    }
    if (close == tokens.size()
        || (open > 0 && BEFORE_SUBSCRIPT.contains(tokens.get(open - 1).getType()))) {
      throw unclear(tokens.get(open), "A subscript", "element_at(array, position)");
    }
    String inside = between(tokens.get(open).getStopIndex() + 1, tokens.get(close).getStartIndex());
    Arrays.fill(texts, open, close + 1, "");
    texts[open] = name(inside);
    return close;
  }

  private String restated(ParserRuleContext tree) {
    // Inner nodes come first, so that what an outer one adds goes around them.
    for (ParserRuleContext node :
        Lists.reverse(ParseTrees.findAll(tree, ParserRuleContext.class))) {
      if (node instanceof LikeContext like) {
        restate(like);
      } else if (node instanceof CallContext call) {
        restate(call);
      } else if (node instanceof ExtractContext extract) {
        renamePart(tokens.get(extract.getStart().getTokenIndex() + 2));
      } else if (node instanceof TypeContext type) {
        restate(type);
      } else if (node instanceof SubstringContext call && call.FROM() != null) {
        checkStart(call.expression(1));
      }
    }
    return written();
  }

  /** A pattern has no escape character unless it names one. */
  private void restate(LikeContext like) {
    if (like.ESCAPE() != null || (like.LIKE() == null && like.ILIKE() == null)) {
      return;
    }
    ParserRuleContext pattern = like.value(0);
    Token first = pattern.getStart();
    if (first.equals(pattern.getStop()) && first.getType() == SqlLexer.STRING) {
      set(
          first,
          string(Quoting.string(first.getText(), Language.DEFINITION).replace("\\", "\\\\")));
    } else {
      wrap(pattern, "replace(", ", " + string("\\") + ", " + string("\\\\") + ")");
    }
  }

  private void restate(CallContext call) {
    if (call.qualifiedName() == null || call.list() == null) {
      return;
    }
    String name = CallBuilder.functionName(call.qualifiedName());
    List<ExpressionContext> args = call.list().expression();
    Token at = call.getStart();
    switch (name + "/" + args.size()) {
      case "charindex/2", "charindex/3" -> set(at, "locate");
      case "truncate/1", "truncate/2" -> set(at, "trunc");
      case "regexp_extract/2" -> set(at, "regexp_substr");
      case "date_part/2" -> renamePart(args.get(0).getStart());
      case "dateadd/3" -> addDays(call);
      case "substring/2", "substring/3", "substr/2", "substr/3" -> checkStart(args.get(1));
      case "log/1" -> throw unclear(at, "LOG of one argument", "LN(x), LOG10(x) or LOG(base, x)");
      case "trim/2", "ltrim/2", "rtrim/2" ->
          throw unclear(at, "Trimming with two arguments", "TRIM(LEADING characters FROM text)");
      case "to_date/2", "to_timestamp/2" -> checkFormat(args.get(1));
      case "regexp_replace/3" -> {
        if (args.get(2).getText().replace("\\'", "").matches("(?s).*[$\\\\].*")) {
          throw unclear(at, "A replacement with $ or a backslash", "it in the dialect DATABRICKS");
        }
      }
      default -> {}
    }
  }

  /** Spark's DATEADD gives a time stamp, whereas a date plus whole days or months stays a date. */
  private void addDays(CallContext call) {
    ExpressionContext first = call.list().expression(0);
    String unit = first.getText().replace("'", "");
    if (unit.matches("(?i)year|quarter|month|week|day")) {
      String interval = unit.equalsIgnoreCase("quarter") ? "3 month" : "1 " + unit;
      set(call.getStart(), "");
      set(first.getStart(), "");
      set(call.list().COMMA(0).getSymbol(), "(");
      set(call.list().COMMA(1).getSymbol(), ") * INTERVAL " + interval + " + (");
      wrap(call.list(), "", ")");
    }
  }

  /** Of the standard's patterns, only that of an ISO date is read, since Spark's letters differ. */
  private void checkFormat(ExpressionContext format) {
    switch (format.getText().toUpperCase(Locale.ROOT)) {
      case "'YYYY-MM-DD'" -> set(format.getStart(), "'yyyy-MM-dd'");
      case "'YYYY-MM-DD HH24:MI:SS'" -> set(format.getStart(), "'yyyy-MM-dd HH:mm:ss'");
      default -> throw unclear(format.getStart(), "This pattern", "it in the dialect DATABRICKS");
    }
  }

  private void renamePart(Token part) {
    if (part.getText().matches("(?i)'?dayofyear'?")) {
      set(part, "'doy'");
    }
  }

  private static void checkStart(ExpressionContext start) {
    if (start.getText().matches("0+|-.*")) {
      throw unclear(start.getStart(), "A substring that starts before 1", "LEFT or RIGHT");
    }
  }

  /** Spark's types without a size are narrow, and it ignores the size of text. */
  private void restate(TypeContext type) {
    boolean isSized = !type.NUMBER().isEmpty();
    switch (type.VARYING() == null ? Quoting.lastPart(type.qualifiedName()) : "varchar") {
      case "decimal", "numeric", "dec" -> wrap(type, "", isSized ? "" : "(38, 18)");
      case "float" -> set(type.getStart(), isSized ? "float" : "double");
      case "varchar" -> {
        if (isSized && type.getParent() instanceof CastContext cast) {
          wrap(cast, "left(", ", " + type.NUMBER(0).getText() + ")");
        } else if (isSized) {
          throw unclear(type.getStart(), "A size after ::", "CAST(x AS VARCHAR(n))");
        }
      }
      case "char", "character" -> throw unclear(type.getStart(), "A cast to CHAR", "VARCHAR");
      default -> {}
    }
  }

  private void set(Token token, String text) {
    texts[token.getTokenIndex()] = text;
  }

  private void wrap(ParserRuleContext node, String before, String after) {
    set(node.getStart(), before + texts[node.getStart().getTokenIndex()]);
    texts[node.getStop().getTokenIndex()] += after;
  }

  private String written() {
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Token token : tokens) {
      text.append(between(copied, token.getStartIndex())).append(texts[token.getTokenIndex()]);
      copied = token.getStopIndex() + 1;
    }
    return text.toString();
  }

  private String between(int start, int end) {
    return tokens.get(0).getInputStream().getText(Interval.of(start, end - 1));
  }

  private static String string(String value) {
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  private static String name(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  private static QuernException unclear(Token at, String what, String instead) {
    return SqlErrors.at(
        at,
        ErrorCode.UNSUPPORTED,
        what + " means different things on different engines; write " + instead);
  }
}
