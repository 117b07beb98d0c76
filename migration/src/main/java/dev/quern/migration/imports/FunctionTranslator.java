package dev.quern.migration.imports;

import static dev.quern.migration.imports.AggregateQuery.refusal;

import com.google.common.base.Splitter;
import dev.quern.model.table.Catalog;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.function.NumberCasts;
import dev.quern.rewriter.plan.UnboundParameter;
import dev.quern.rewriter.syntax.Form;
import dev.quern.warehouse.NativeSql;
import dev.quern.warehouse.NativeSql.Trait;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Restates one engine's functions so that a definition gives the same values. A function that is
 * not known to mean the same in both stays the engine's own.
 */
final class FunctionTranslator {
  /** These mean the same in a definition as in every warehouse. */
  private static final Set<String> SAME_SCALARS =
      names(
          """
          =, <>, <, <=, >, >=, IS NOT DISTINCT FROM, IS NULL, IS NOT NULL, IN, BETWEEN,
          AND, OR, NOT, CASE, if, coalesce, ifnull, nullif,
          +, -, *, %, abs, sign, mod, sqrt, power, pow, exp, ln,
          ||, lower, upper, length, strpos,
          date, date_trunc, year, quarter, month, day, hour, minute,
          now, current_date, current_timestamp, localtimestamp""");

  private static final Set<String> SAME_AGGREGATES =
      names(
          """
          count, sum, min, max, avg, count_if, bool_and, bool_or, every,
          stddev, stddev_samp, stddev_pop, variance, var_samp, var_pop, covar_samp, covar_pop, corr""");
  private static final String SAME_DATE_PARTS = "isoyear|doy|isodow|week|epoch";

  private final NativeSql nativeSql;
  private final boolean isUtc;
  private final TermBuilder terms;
  private final DivisionAndRounding arithmetic;

  FunctionTranslator(Catalog catalog, NativeSql nativeSql, ZoneId zone) {
    this.nativeSql = nativeSql;
    this.isUtc = zone.normalized().equals(ZoneOffset.UTC);
    this.terms = new TermBuilder(catalog, zone);
    this.arithmetic = new DivisionAndRounding(nativeSql, terms);
  }

  private static Set<String> names(String list) {
    return Set.copyOf(Splitter.on(',').trimResults().splitToList(list));
  }

  static boolean isSameScalar(String name) {
    return SAME_SCALARS.contains(name);
  }

  Term restate(Form form, List<Term> given) {
    List<Expr> values = UnboundParameter.withSamples(form, Term.values(given), terms.binder());
    List<Term> operands = new ArrayList<>();
    for (Term term : given) {
      operands.add(new Term(values.get(operands.size()), term.form(), term.operands()));
    }
    if (form instanceof Form.Scalar scalar) {
      return scalar(scalar.name(), operands);
    } else if (form instanceof Form.Aggregation aggregation) {
      return aggregate(aggregation, operands);
    } else if (form instanceof Form.Cast cast) {
      refuseReal(cast);
      return cast(operands.get(0), cast.type());
    } else if (form instanceof Form.Condition || form instanceof Form.Value) {
      return operands.get(0);
    } else if (form instanceof Form.InArray inArray) {
      refuseReal(inArray.elements());
      return inArray(inArray, operands);
    } else if (form instanceof Form.Over) {
      throw refusal(
          "It has a window function; convert it without, and apply that to the MEASURE() query");
    }
    throw refusal("What TRY_CAST accepts differs between engines");
  }

  private static void refuseReal(Form.@Nullable Cast cast) {
    if (cast != null && cast.bits() == Float.SIZE) {
      throw refusal("It casts to a float of 32 bits, which Quern does not have");
    }
  }

  /** A warehouse may print each IN list of a stored view as {@code = ANY (ARRAY[...])}. */
  private Term inArray(Form.InArray form, List<Term> operands) {
    Expr test = terms.binder().bind(form, Term.values(operands));
    if (!(test instanceof Call call)) {
      return Term.leaf(test);
    }
    List<Term> list = new ArrayList<>(List.of(operands.get(0)));
    call.children().stream().skip(1).forEach(choice -> list.add(Term.leaf(choice)));
    return terms.call("IN", list);
  }

  private Term aggregate(Form.Aggregation form, List<Term> operands) {
    boolean isDecimalMedian =
        form.name().equals("median")
            && (operands.isEmpty() || operands.get(0).type().is(DataType.Kind.DECIMAL));
    if (!SAME_AGGREGATES.contains(form.name())
        && (isDecimalMedian || !nativeSql.sameFunctions().contains(form.name()))) {
      throw refusal(
          "It calls the aggregate "
              + form.name()
              + ", which no measure is sure to equal on this warehouse");
    }
    Term term = terms.of(form, operands);
    if (term.is("count_if") && nativeSql.has(Trait.COUNT_IF_IS_SUM)) {
      List<Term> counted = new ArrayList<>(operands);
      counted.set(0, terms.cast(operands.get(0), DataType.INTEGER));
      return terms.of(new Form.Aggregation("sum", false, form.filtered()), counted);
    }
    return term.is("avg") ? arithmetic.average(term) : term;
  }

  private Term cast(Term value, @Nullable DataType type) {
    if (type == null) {
      return nativeSql.unsizedDecimal() != null
          ? cast(value, nativeSql.unsizedDecimal())
          : terms.cast(
              value, NumberCasts.toUnsized(value.value(), terms.binder().environment()).type());
    }
    if (type.is(DataType.Kind.TEXT)
        && (value.type().is(DataType.Kind.DOUBLE)
            || value.type().is(DataType.Kind.TIMESTAMP)
            || value.type().is(DataType.Kind.TIMESTAMPTZ))) {
      throw refusal("Engines differ in how they print a " + value.type() + " as text");
    }
    // A definition's cast cuts the fraction off, but a warehouse's cast rounds.
    if (type.isInteger() && value.type().isNumber() && !DivisionAndRounding.isWhole(value)) {
      return terms.cast(arithmetic.rounded(value), type);
    }
    return terms.cast(value, type);
  }

  private Term scalar(String name, List<Term> operands) {
    if (nativeSql.has(Trait.DATE_DIFFERENCE_IS_INTERVAL)
        && name.equals("-")
        && operands.size() == 2
        && operands.get(1).type().isTemporal()) {
      throw refusal("It subtracts times, which gives an interval on this warehouse; use date_diff");
    }
    Term restated =
        switch (name) {
          case "/" -> arithmetic.quotient(operands.get(0), operands.get(1));
          case "div" ->
              nativeSql.has(Trait.DOUBLE_SLASH_DIVISION)
                  ? arithmetic.wholeQuotient(operands)
                  : null;
          case "floor", "ceil", "ceiling" ->
              terms.call(name, operands.stream().map(arithmetic::asEngineComputes).toList());
          case "round" -> arithmetic.round(operands);
          case "date_part", "extract" -> datePart(operands);
          case "LIKE", "ILIKE" -> like(name, operands);
          case "concat" -> concat(operands);
          case "greatest", "least" ->
              nativeSql.sameFunctions().contains(name) ? terms.call(name, operands) : null;
          case "trim", "ltrim", "rtrim" ->
              nativeSql.sameFunctions().contains(name) && operands.size() == 1
                  ? terms.call(name, operands)
                  : null;
          case "substring", "substr", "left", "right" ->
              countsForwards(operands) ? terms.call(name, operands) : null;
          default -> SAME_SCALARS.contains(name) ? terms.call(name, operands) : null;
        };
    if (restated != null) {
      return restated;
    }
    if (!name.matches("[a-z_]\\w*")) {
      throw refusal("A definition has nothing that is sure to equal the warehouse's " + name);
    }
    if (!isUtc && operands.stream().anyMatch(it -> it.type().is(DataType.Kind.TIMESTAMPTZ))) {
      throw refusal(
          "The warehouse's "
              + name
              + " would read a time in UTC, and not in the project's time zone; cast it to timestamp first");
    }
    return terms.call("engine." + name, operands);
  }

  private static boolean countsForwards(List<Term> operands) {
    return operands.stream()
        .skip(1)
        .allMatch(it -> Literal.valueOf(it.value(), Long.class).orElse(0L) > 0);
  }

  /** In a definition, a NULL part makes the whole NULL. */
  private @Nullable Term concat(List<Term> parts) {
    if (!parts.stream()
        .map(Term::type)
        .allMatch(type -> type.is(DataType.Kind.TEXT) || type.is(DataType.Kind.UNKNOWN))) {
      return null;
    }
    boolean skipsNulls = nativeSql.has(Trait.CONCAT_SKIPS_NULLS);
    return terms.call("concat", skipsNulls ? parts.stream().map(this::orEmpty).toList() : parts);
  }

  private Term orEmpty(Term text) {
    boolean isConstant = Literal.valueOf(text.value(), String.class).isPresent();
    return isConstant ? text : terms.call("coalesce", text, TermBuilder.text(""));
  }

  /** In a definition, a backslash is an escape unless another character is named. */
  private Term like(String name, List<Term> operands) {
    if (nativeSql.has(Trait.BACKSLASH_ESCAPES_LIKE) || operands.size() > 2) {
      return terms.call(name, operands);
    }
    return Literal.valueOf(operands.get(1).value(), String.class)
        .map(
            pattern ->
                terms.call(name, operands.get(0), TermBuilder.text(pattern.replace("\\", "\\\\"))))
        .orElseGet(() -> terms.call(name, operands.get(0), operands.get(1), TermBuilder.text("")));
  }

  private Term datePart(List<Term> operands) {
    String part =
        operands.size() == 2
            ? Literal.valueOf(operands.get(0).value(), String.class)
                .orElse("")
                .toLowerCase(Locale.ROOT)
            : "";
    if (part.matches("dow|day_of_week")) {
      Term fromMonday = terms.call("date_part", TermBuilder.text("isodow"), operands.get(1));
      return nativeSql.has(Trait.SUNDAY_IS_SEVEN)
          ? fromMonday
          : terms.call("%", fromMonday, TermBuilder.number(7));
    }
    if (!part.matches("(year|quarter|month|day|hour|minute)s?|" + SAME_DATE_PARTS)) {
      throw refusal("Engines differ in the part '" + part + "' of a time");
    }
    return terms.call("date_part", TermBuilder.text(part), operands.get(1));
  }
}
