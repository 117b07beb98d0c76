package dev.quern.migration.conversion;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.quern.migration.imports.Term;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.syntax.Form;
import dev.quern.sql.Language;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes terms as SQL, with no more parentheses than they need.
 *
 * @param names gives the text for each column, and for any larger part that goes by a name
 */
record TermWriter(Language language, Function<Term, @Nullable String> names) {
  /** How tightly an operator holds its operands, loosest first. */
  private enum Level {
    OR,
    AND,
    NOT,
    TEST,
    CONCAT,
    SUM,
    PRODUCT,
    ATOM
  }

  private record Sql(String text, Level level) {
    String at(Level needed) {
      return level.compareTo(needed) >= 0 ? text : "(" + text + ")";
    }
  }

  String write(Term term) {
    return sql(term).text;
  }

  /** Writes a term as one of several conditions that are joined by AND. */
  String conjunct(Term term) {
    return sql(term).at(Level.NOT);
  }

  private Sql sql(Term term) {
    String name = names.apply(term);
    if (name != null) {
      return atom(name);
    }
    if (term.form() instanceof Form.Cast cast) {
      String type = LiteralWriter.type(requireNonNull(cast.type()), language);
      return atom("CAST(" + write(term.operand(0)) + " AS " + type + ")");
    }
    if (term.form() instanceof Form.Aggregation aggregation) {
      return atom(aggregate(aggregation, term.operands()));
    }
    return term.form() == null ? atom(LiteralWriter.write(term.value(), language)) : scalar(term);
  }

  private Sql scalar(Term term) {
    String name = term.function();
    return switch (name) {
      case "OR" -> infix(term, Level.OR, Level.AND);
      case "AND" -> infix(term, Level.AND, Level.NOT);
      case "NOT" ->
          term.operand(0).is("IN", "BETWEEN", "LIKE", "ILIKE", "IS NULL")
                  && names.apply(term.operand(0)) == null
              ? test(term.operand(0), "NOT ")
              : new Sql("NOT " + sql(term.operand(0)).at(Level.ATOM), Level.NOT);
      case "=", "<>", "<", "<=", ">", ">=", "IS NOT DISTINCT FROM" -> test(term, "");
      case "IN", "BETWEEN", "LIKE", "ILIKE", "IS NULL" -> test(term, "");
      case "IS NOT NULL" -> new Sql(side(term, 0) + " IS NOT NULL", Level.TEST);
      case "||" -> infix(term, Level.CONCAT, Level.ATOM);
      case "+", "-" ->
          term.operands().size() == 1
              ? new Sql(name + "(" + write(term.operand(0)) + ")", Level.SUM)
              : infix(term, Level.SUM, Level.PRODUCT);
      case "*", "/", "%", "div" -> infix(term, Level.PRODUCT, Level.ATOM);
      case "CASE" -> atom(choice(term.operands()));
      case "date_part" -> atom(datePart(term));
      case "current_date", "current_timestamp", "localtimestamp" -> atom(upper(name));
      default ->
          atom((name.contains(".") ? name : upper(name)) + "(" + list(term.operands()) + ")");
    };
  }

  private Sql infix(Term term, Level level, Level tighter) {
    String operator = " " + upper(term.function()) + " ";
    List<Term> rest = term.operands().subList(1, term.operands().size());
    return new Sql(
        sql(term.operand(0)).at(level) + operator + join(rest, operator, tighter), level);
  }

  private Sql test(Term term, String not) {
    int size = term.operands().size();
    String rest =
        switch (term.function()) {
          case "IS NULL" -> "IS " + not + "NULL";
          case "IN" -> not + "IN (" + list(term.operands().subList(1, size)) + ")";
          case "BETWEEN" -> not + "BETWEEN " + side(term, 1) + " AND " + side(term, 2);
          default -> {
            String escape = size > 2 ? " ESCAPE " + side(term, 2) : "";
            yield not + term.function() + " " + side(term, 1) + escape;
          }
        };
    return new Sql(side(term, 0) + " " + rest, Level.TEST);
  }

  private String choice(List<Term> operands) {
    StringBuilder text = new StringBuilder("CASE");
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      text.append(" WHEN " + write(operands.get(i)) + " THEN " + write(operands.get(i + 1)));
    }
    Term otherwise = operands.get(operands.size() - 1);
    return text
        + (otherwise.value().equals(Literal.NULL) ? "" : " ELSE " + write(otherwise))
        + " END";
  }

  private String datePart(Term term) {
    String part = upper(Literal.valueOf(term.operand(0).value(), String.class).orElseThrow());
    boolean hasFunction = part.matches("YEAR|QUARTER|MONTH|DAY|HOUR|MINUTE");
    return (hasFunction ? part + "(" : "EXTRACT(" + part + " FROM ") + write(term.operand(1)) + ")";
  }

  private String aggregate(Form.Aggregation form, List<Term> operands) {
    List<Term> arguments = operands.subList(0, operands.size() - (form.filtered() ? 1 : 0));
    String inside =
        arguments.isEmpty() ? "*" : (form.distinct() ? "DISTINCT " : "") + list(arguments);
    if (AggregateFunctions.isOrdered(form.name())) {
      inside =
          write(arguments.get(0))
              + ") WITHIN GROUP (ORDER BY "
              + write(arguments.get(1))
              + (arguments.get(2).value().equals(Literal.TRUE) ? " DESC" : "");
    }
    String call = upper(form.name()) + "(" + inside + ")";
    return form.filtered()
        ? call + " FILTER (WHERE " + write(operands.get(arguments.size())) + ")"
        : call;
  }

  private String side(Term test, int index) {
    return sql(test.operand(index)).at(Level.CONCAT);
  }

  private String list(List<Term> terms) {
    return join(terms, ", ", Level.OR);
  }

  private String join(List<Term> terms, String separator, Level level) {
    return terms.stream().map(term -> sql(term).at(level)).collect(joining(separator));
  }

  private static Sql atom(String text) {
    return new Sql(text, Level.ATOM);
  }

  private static String upper(String word) {
    return word.toUpperCase(Locale.ROOT);
  }
}
