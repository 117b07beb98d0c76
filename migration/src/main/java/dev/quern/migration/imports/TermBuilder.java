package dev.quern.migration.imports;

import dev.quern.model.table.Catalog;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.syntax.Binder;
import dev.quern.rewriter.syntax.Form;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Builds terms as a definition would, with no regard for any warehouse's dialect. */
public record TermBuilder(Binder binder) {
  public TermBuilder(Catalog catalog, ZoneId zone) {
    this(new Binder(List.of(), SqlEnvironment.ofDefinition(zone).withCatalog(catalog)));
  }

  Term of(Form form, List<Term> operands) {
    Expr value = computed(form, operands).orElseGet(() -> binder.bind(form, Term.values(operands)));
    if (form instanceof Form.Scalar && value instanceof Literal folded) {
      return Term.leaf(asWritten(folded));
    }
    boolean isFolded =
        value instanceof Literal
            || (value instanceof Call call
                && call.is(Builtin.INTERVAL)
                && call.children().stream().allMatch(Literal.class::isInstance));
    return isFolded ? Term.leaf(value) : new Term(value, form, operands);
  }

  public Term call(String function, Term... operands) {
    return call(function, List.of(operands));
  }

  Term call(String function, List<Term> operands) {
    return of(new Form.Scalar(function), operands);
  }

  Term cast(Term value, DataType type) {
    return value.type().equals(type) ? value : of(new Form.Cast(type), List.of(value));
  }

  static Term number(long value) {
    return Term.leaf(Literal.of(value));
  }

  public static Term text(String value) {
    return Term.leaf(Literal.untyped(value));
  }

  /** Gives a folded constant the type that it would have if its digits were written out. */
  private static Literal asWritten(Literal folded) {
    if (folded.value() instanceof BigDecimal number && number.scale() > 0) {
      return Literal.of(number);
    }
    return folded.value() instanceof Long number && number >= 0 ? Literal.of(number) : folded;
  }

  /** Folds a sum or difference of two decimal constants, which queries use to spell a range. */
  private static Optional<Expr> computed(Form form, List<Term> operands) {
    List<BigDecimal> numbers =
        operands.stream()
            .flatMap(it -> Literal.valueOf(it.value(), BigDecimal.class).stream())
            .toList();
    if (operands.size() != 2 || numbers.size() != 2 || !(form instanceof Form.Scalar scalar)) {
      return Optional.empty();
    }
    return switch (scalar.name()) {
      case "+" -> Optional.of(Literal.of(numbers.get(0).add(numbers.get(1))));
      case "-" -> Optional.of(Literal.of(numbers.get(0).subtract(numbers.get(1))));
      default -> Optional.empty();
    };
  }
}
